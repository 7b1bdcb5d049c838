// No event tells of a worker that is closed or killed, but a lock that it holds comes free.

/** A worker that has not answered by then never will. */
const MOST_START_MS = 15_000;

/** In a worker: takes a lock for as long as it lives, and gives its name. Outside a secure context there are no locks. */
export async function holdLock(): Promise<string | null> {
  if (!navigator.locks) return null;
  const name = `r3f-lod worker ${crypto.randomUUID()}`;
  return new Promise((resolve) => {
    navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(() => resolve(null));
  });
}

/** Calls `onEnd` once the worker that was asked to hold that lock has gone, unless the signal comes first. */
export function watchLock(lock: Promise<string | null>, signal: AbortSignal, onEnd: () => void): void {
  const timer = setTimeout(onEnd, MOST_START_MS);
  signal.addEventListener('abort', () => clearTimeout(timer));
  void lock
    .finally(() => clearTimeout(timer))
    .then(async (name) => name && navigator.locks.request(name, { signal }, onEnd))
    // It was dismissed.
    .catch(() => {});
}

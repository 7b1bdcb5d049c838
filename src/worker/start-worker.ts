import { releaseProxy, wrap, type Remote } from 'comlink';
import type { Builder } from './builder';

export interface BuildWorker {
  readonly builder: Remote<Builder>;
  /** Rejects when the worker cannot start, or dies. */
  readonly failure: Promise<never>;
  /** True once it has gone with no error. */
  readonly hasEnded: boolean;
  dismiss(): void;
}

/** A worker that has not answered by then never will. */
const MOST_START_MS = 30_000;

export async function startWorker(createWorker?: () => Worker): Promise<BuildWorker> {
  const worker = createWorker?.() ?? new (await import('./index?worker&inline')).default();
  const builder = wrap<Builder>(worker);
  const dismissal = new AbortController();
  let hasEnded = false;
  const failure = new Promise<never>((_resolve, reject) => {
    worker.addEventListener('error', ({ message = 'it could not start' }) => {
      const cure = 'If a content security policy forbids blob: workers, pass createWorker to <LODWorld>.';
      reject(new Error(`the worker failed (${message}). ${cure}`));
    });
    waitForEnd(builder, dismissal.signal).then(() => {
      hasEnded = true;
      reject(new Error('the worker was ended, perhaps for lack of memory.'));
    }, reject);
  });
  failure.catch(() => {});
  const dismiss = (): void => {
    dismissal.abort();
    // Or comlink would keep a call that is never answered, and with it the task and its model.
    builder[releaseProxy]();
    worker.terminate();
  };
  return {
    builder,
    failure,
    dismiss,
    get hasEnded() {
      return hasEnded;
    },
  };
}

/** No event tells of a worker that is closed or killed, but the lock that it holds comes free. */
async function waitForEnd(builder: Remote<Builder>, signal: AbortSignal): Promise<void> {
  const lock = await new Promise<string | null | undefined>((resolve, reject) => {
    const timer = setTimeout(resolve, MOST_START_MS);
    signal.addEventListener('abort', () => clearTimeout(timer));
    builder.holdLock().then(resolve, reject);
  });
  // Only secure contexts have locks.
  if (lock !== undefined) await (lock ? navigator.locks.request(lock, { signal }, () => {}) : new Promise(() => {}));
}

import { DownloadError } from './download';

const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 30_000;

/** Tries again after failures that may pass, waiting twice as long each time, or as long as the server asks. */
export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  signal: AbortSignal,
  mostRetries: number,
): Promise<Result> {
  for (let retries = 0; ; retries++) {
    try {
      return await attempt();
    } catch (error) {
      if (signal.aborted || !(error instanceof DownloadError)) throw error;
      // A token may have expired on the way, and the app's fetch may have a new one by now.
      if (retries >= (error.mayPass ? mostRetries : error.isRefusal ? 2 : 0)) throw error;
      // The spread keeps requests that failed together from coming back together.
      const backOffMs = FIRST_WAIT_MS * 2 ** retries * (1 + Math.random() / 2);
      await wait(Math.min(LONGEST_WAIT_MS, Math.max(backOffMs, error.retryAfterMs)), signal);
    }
  }
}

function wait(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal.addEventListener('abort', end);
  });
}

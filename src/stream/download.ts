import { DownloadError, readAnswer, type Download } from './answer';
import { request, type FetchFunction } from './request';

const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 30_000;

export interface DownloadOptions {
  signal: AbortSignal;
  mostRetries: number;
  fetch?: FetchFunction;
  /** To a first request that has been made already. */
  answer?: Promise<Response>;
}

/** Tries again after failures that may pass, waiting twice as long each time, or as long as the server asks. */
export async function download(
  url: string,
  { signal, mostRetries, fetch, answer }: DownloadOptions,
): Promise<Download> {
  for (let retries = 0; ; retries++) {
    try {
      signal.throwIfAborted();
      const result = await readAnswer(url, (retries === 0 && answer) || request(url, signal, fetch));
      signal.throwIfAborted();
      return result;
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

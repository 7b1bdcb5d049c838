import { DownloadError, readAnswer, type Download } from './answer';
import { request, type RequestOptions } from './request';

const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 30_000;

/** Makes one attempt. Null leaves it to the kit. */
export type Send = (attempt: number) => Promise<Response> | null;

export interface DownloadOptions extends RequestOptions {
  mostRetries: number;
  /** For a request that has been made already, or that a plugin makes. */
  send?: Send;
}

/** Tries again after failures that may pass, waiting twice as long each time, or as long as the server asks. */
export async function download(url: string, options: DownloadOptions): Promise<Download> {
  const { signal, mostRetries, send } = options;
  for (let retries = 0; ; retries++) {
    try {
      signal.throwIfAborted();
      const result = await readAnswer(url, send?.(retries) ?? request(url, options));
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

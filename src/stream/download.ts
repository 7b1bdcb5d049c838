/** Like the global `fetch`. It is given absolute URLs, and must pass `init.signal` on. */
export type FetchFunction = (url: string, init: RequestInit) => Promise<Response>;

export interface Download {
  bytes: ArrayBuffer;
  /** Where the bytes came from, after redirects. */
  url: string;
}

const HTML_START = /^\s*<(!doctype html|html|head|body|!--|meta|script|title)/i;
const SNIFFED_BYTES = 256;

/** Throws errors that read on from the file's name: "<name> <message>". */
export async function download(url: string, signal: AbortSignal, appFetch: FetchFunction = fetch): Promise<Download> {
  signal.throwIfAborted();
  // An app's fetch adds tokens to URLs, which would spoil one that holds or names its own bytes.
  const request = /^(data|blob):/.test(url) ? fetch : appFetch;
  let response: Response;
  try {
    response = await request(url, { signal });
  } catch (cause) {
    throw new Error(`could not be fetched (${String(cause)}). Check the network and the server's CORS headers.`, {
      cause,
    });
  }
  if (!response.ok) {
    response.body?.cancel().catch(() => {});
    throw new Error(`was answered with HTTP ${response.status}. ${cureForStatus(response.status)}`);
  }
  const bytes = await response.arrayBuffer().catch((cause: unknown) => {
    throw new Error('was cut off during the download. Check the network and try again.', { cause });
  });
  signal.throwIfAborted();
  if (HTML_START.test(new TextDecoder().decode(bytes.slice(0, SNIFFED_BYTES)))) {
    throw new Error(
      'is an HTML page, which servers send for unknown paths and log-ins. Check the path, and that the file is deployed.',
    );
  }
  return { bytes, url: response.redirected ? response.url : url };
}

function cureForStatus(status: number): string {
  if (status === 401 || status === 403) return 'Send credentials with the fetch prop of <LODWorld>.';
  return status >= 500 ? 'Check the server and try again.' : 'Check the path, and that the file is deployed.';
}

/** Short enough for a message, even when the URL holds a whole file. */
export function nameOfUrl(url: string): string {
  return url.startsWith('data:') ? `${url.slice(0, 40)}...` : url;
}

export interface Download {
  bytes: ArrayBuffer;
  /** Where the bytes came from, after redirects. */
  url: string;
}

/** A request that failed. Without a status, no whole answer came. */
export class DownloadError extends Error {
  private readonly status: number | undefined;
  readonly retryAfterMs: number;

  constructor(message: string, { cause, response }: { cause?: unknown; response?: Response }) {
    super(message, { cause });
    this.status = response?.status;
    const retryAfter = response?.headers.get('Retry-After') ?? '';
    this.retryAfterMs =
      (/^\d*$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()) || 0;
  }

  get mayPass(): boolean {
    return this.status === undefined || this.status >= 500 || this.status === 408 || this.status === 429;
  }

  get isRefusal(): boolean {
    return this.status === 401 || this.status === 403;
  }
}

const HTML_START = /^\s*<(!doctype html|html|head|body|!--|meta|script|title)/i;
const SNIFFED_BYTES = 256;

/** Reads the answer to a request for `url`. Throws errors that read on from the file's name: "<name> <message>". */
export async function readAnswer(url: string, answer: Promise<Response>): Promise<Download> {
  const response = await answer.catch((cause: unknown) => {
    const cure = "Check the network and the server's CORS headers.";
    throw new DownloadError(`could not be fetched (${String(cause)}). ${cure}`, { cause });
  });
  if (!response.ok) {
    response.body?.cancel().catch(() => {});
    throw new DownloadError(`was answered with HTTP ${response.status}. ${cureForStatus(response.status)}`, {
      response,
    });
  }
  const bytes = await response.arrayBuffer().catch((cause: unknown) => {
    throw new DownloadError('was cut off during the download. Check the network and try again.', { cause });
  });
  if (HTML_START.test(new TextDecoder().decode(bytes.slice(0, SNIFFED_BYTES)))) {
    throw new Error(
      'is an HTML page, which servers send for unknown paths and log-ins. Check the path, and that the file is deployed.',
    );
  }
  return { bytes, url: response.redirected ? response.url : url };
}

function cureForStatus(status: number): string {
  if (status === 401 || status === 403) return 'Send credentials with the fetch prop of <LODWorld>.';
  return status >= 500 || status === 429
    ? 'Check the server and try again.'
    : 'Check the path, and that the file is deployed.';
}

/** Short enough for a message, even when the URL holds a whole file, and without the query, which may be a secret. */
export function nameOfUrl(url: string): string {
  return url.startsWith('data:') ? `${url.slice(0, 40)}...` : url.split('?')[0];
}

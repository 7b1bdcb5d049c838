import { download, nameOfUrl, type Download, type FetchFunction } from './download';
import { withRetries } from './retry';

const MOST_RETRIES = 5;

export class TileError extends Error {
  /** `fault` reads on from the file's name. */
  constructor(url: string, fault: string, cause: unknown) {
    super(`r3f-lod: the tile ${nameOfUrl(url).split('?')[0]} ${fault}`, { cause });
  }

  /** For whatever went wrong while a file was loaded. */
  static from(url: string, cause: unknown): TileError {
    if (cause instanceof TileError) return cause;
    return new TileError(url, `could not be read: ${cause instanceof Error ? cause.message : String(cause)}.`, cause);
  }
}

/** Where a tileset's files come from. The query and the app's `fetch` go only to the origin that the app named. */
export class TileServer {
  downloadedBytes = 0;
  private readonly home: URL;

  /** `url` is the app's own, and absolute. `options` is read at each request. */
  constructor(
    url: string,
    private readonly options: { fetch?: FetchFunction },
  ) {
    this.home = new URL(url);
  }

  /** Throws errors that name the file, without the query, which may be a secret. */
  async read(url: string, signal: AbortSignal): Promise<ArrayBuffer> {
    const target = new URL(url);
    // Not `origin`, which is the same for all URLs of schemes such as ipfs:.
    const isHome = target.protocol === this.home.protocol && target.host === this.home.host;
    if (isHome) target.search = [target.search.slice(1), ...this.queryMissingFrom(target)].filter(Boolean).join('&');
    const attempt = (): Promise<Download> => download(target.href, signal, isHome ? this.options.fetch : undefined);
    const { bytes } = await withRetries(attempt, signal, MOST_RETRIES).catch((cause: Error) => {
      throw new TileError(url, cause.message, cause);
    });
    this.downloadedBytes += bytes.byteLength;
    return bytes;
  }

  /** As written, since a signature may not survive being encoded again. */
  private queryMissingFrom({ searchParams }: URL): string[] {
    const pairs = this.home.search.slice(1).split('&');
    return pairs.filter((pair) => !searchParams.has([...new URLSearchParams(pair).keys()][0]));
  }
}

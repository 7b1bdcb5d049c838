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
    const appFetch = this.isHome(new URL(url)) ? this.options.fetch : undefined;
    const attempt = (): Promise<Download> => download(this.addQuery(url), signal, appFetch);
    const { bytes } = await withRetries(attempt, signal, MOST_RETRIES).catch((cause: Error) => {
      throw new TileError(url, cause.message, cause);
    });
    this.downloadedBytes += bytes.byteLength;
    return bytes;
  }

  /** The parameters are copied as written, since a signature may not survive being encoded again. */
  addQuery(url: string): string {
    const target = new URL(url);
    if (!this.isHome(target)) return url;
    const isMissing = (pair: string): boolean => !target.searchParams.has([...new URLSearchParams(pair).keys()][0]);
    const pairs = [target.search.slice(1), ...this.home.search.slice(1).split('&').filter(isMissing)];
    target.search = pairs.filter(Boolean).join('&');
    return target.href;
  }

  /** Not by `origin`, which is the same for all URLs of schemes such as ipfs:. */
  private isHome({ protocol, host }: URL): boolean {
    return protocol === this.home.protocol && host === this.home.host;
  }
}

import { nameOfUrl } from './answer';
import { download } from './download';
import type { FetchFunction } from './request';

const MOST_RETRIES = 5;

export class TileError extends Error {
  /** `fault` reads on from the file's name. */
  constructor(url: string, fault: string, cause: unknown) {
    super(`r3f-lod: the tile ${nameOfUrl(url)} ${fault}`, { cause });
  }

  /** For whatever went wrong while a file was loaded. */
  static from(url: string, cause: unknown): TileError {
    if (cause instanceof TileError) return cause;
    const reason = cause instanceof Error ? cause.message : String(cause);
    return new TileError(url, `could not be read: ${reason.replace(/\.$/, '')}.`, cause);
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

  /** Throws errors that name the file. */
  read(url: string, signal: AbortSignal): Promise<ArrayBuffer> {
    return this.download(url, signal).catch((cause: Error) => {
      throw new TileError(url, cause.message, cause);
    });
  }

  /** Throws errors that read on from the file's name. */
  async download(url: string, signal: AbortSignal): Promise<ArrayBuffer> {
    const fetch = this.isHome(new URL(url)) ? this.options.fetch : undefined;
    const { bytes } = await download(this.addQuery(url), { signal, fetch, mostRetries: MOST_RETRIES });
    this.downloadedBytes += bytes.byteLength;
    return bytes;
  }

  /** The parameters are copied as written, since a signature may not survive being encoded again. */
  private addQuery(url: string): string {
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

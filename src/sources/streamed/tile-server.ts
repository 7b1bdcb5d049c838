import { DownloadError, nameOfUrl } from '../files/answer';
import { download, type Send } from '../files/download';
import type { FetchFunction } from '../files/request';

const MOST_RETRIES = 5;
/** The command names its files by their bytes, so those in an index tell one build from another. */
const BUILT_FILE_NAME = /\/[\da-f]{24}\.\w+/g;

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

/** Where a tileset's files come from. */
export class TileServer {
  downloadedBytes = 0;
  /** Undefined for another tool's tileset. */
  private build: string | undefined;
  private rebuildCheck: Promise<void> | null = null;
  private readonly lifetime = new AbortController();

  /**
   * `src` is the app's own URL, made absolute, and `options` is read at each request. `reopen` is called when a file
   * has failed because the tileset was built again.
   */
  constructor(
    readonly src: string,
    private readonly options: { fetch?: FetchFunction },
    private readonly reopen: () => Promise<void> | void,
  ) {}

  /** Call with the index that is shown. */
  noteIndex(index: ArrayBuffer): void {
    this.build = identifyBuild(index);
  }

  /** Throws errors that name the file. */
  read(url: string, signal: AbortSignal, send?: Send): Promise<ArrayBuffer> {
    return this.download(url, signal, send).catch((cause: Error) => {
      throw new TileError(url, cause.message, cause);
    });
  }

  /** Throws errors that read on from the file's name. */
  async download(url: string, signal: AbortSignal, send?: Send): Promise<ArrayBuffer> {
    try {
      const { src, options } = this;
      const { bytes } = await download(url, { src, fetch: options.fetch, signal, mostRetries: MOST_RETRIES, send });
      this.downloadedBytes += bytes.byteLength;
      return bytes;
    } catch (error) {
      const mayBeGone = !signal.aborted && !(error instanceof DownloadError && error.mayPass);
      if (mayBeGone && this.build) await (this.rebuildCheck ??= this.followRebuild());
      throw error;
    }
  }

  dispose(): void {
    this.lifetime.abort();
  }

  private async followRebuild(): Promise<void> {
    const { src, options, lifetime } = this;
    const index = await download(src, { src, fetch: options.fetch, signal: lifetime.signal, mostRetries: 0 }).catch(
      () => null,
    );
    if (index && identifyBuild(index.bytes) !== this.build) await this.reopen();
    this.rebuildCheck = null;
  }
}

function identifyBuild(index: ArrayBuffer): string | undefined {
  return new TextDecoder().decode(index).match(BUILT_FILE_NAME)?.join();
}

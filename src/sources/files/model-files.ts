import type { WebGLRenderer } from 'three';
import { explainScriptFailure } from '../../core/scripts';
import { SharedPool, type Disposable } from '../../core/shared-pool';
import { IdleTextures } from './idle-textures';
import type { LoadedModel, ModelLoader, ModelLoaderOptions, TilesetFile } from './model-loader';
import { request } from './request';

/** Opens a tileset. `reopen` is for when it turns out to have been built again. */
export type TilesetOpener<Tileset> = (file: TilesetFile, reopen: () => Promise<void>) => Tileset;

export interface FileHost<Tileset> {
  /** Fetches the code for streaming. */
  importStreaming(): Promise<TilesetOpener<Tileset>>;
  warn(message: string): void;
}

/** One URL's model, loaded once for all who use it. */
export class ModelFile<Tileset extends Disposable> {
  model: LoadedModel | null = null;
  tileset: Tileset | null = null;
  error: Error | null = null;
  /** Told when it has loaded or failed. */
  readonly listeners = new Set<() => void>();
  private readonly download = new AbortController();

  constructor(
    private readonly url: string,
    private readonly loader: Promise<ModelLoader>,
    { fetch }: ModelLoaderOptions,
    private readonly host: FileHost<Tileset>,
  ) {
    const answer = request(url, { src: url, signal: this.download.signal, fetch });
    // The loader hears of a failure, once it is there. The name is only a hint of what else will be needed.
    Promise.all([answer, url.includes('.json') && host.importStreaming()]).catch(() => {});
    this.load(answer)
      .catch((error: Error) => (this.error = error))
      .finally(() => this.tellListeners());
  }

  get isLoading(): boolean {
    return !this.model && !this.error;
  }

  dispose(): void {
    this.download.abort();
    this.model?.dispose();
    this.tileset?.dispose();
  }

  private async load(answer?: Promise<Response>): Promise<void> {
    const { signal } = this.download;
    const model = await (await this.loader).load(this.url, signal, answer);
    const openTileset = model.tileset && (await this.host.importStreaming().catch(failToLoad));
    if (signal.aborted) return model.dispose();
    this.tileset = openTileset?.(model.tileset!, this.reopen) ?? null;
    this.model = model;
    for (const extension of model.leftOut) this.host.warn(`a model's extension ${extension} is left out.`);
  }

  /** Puts a tileset that was built again in the old one's place. If that fails, the old one stays and reports its tile. */
  private readonly reopen = async (): Promise<void> => {
    const old = this.tileset;
    await this.load().catch(() => {});
    if (this.tileset === old) return;
    this.tellListeners();
    old?.dispose();
  };

  private tellListeners(): void {
    for (const tell of [...this.listeners]) tell();
  }
}

/** The files of a world, by URL. */
export class ModelFiles<Tileset extends Disposable> extends SharedPool<string, ModelFile<Tileset>> {
  readonly idleTextures = new IdleTextures(() => [...this.values()].flatMap(({ model }) => model?.textures ?? []));
  private loader: ModelLoader | undefined;

  /** `options` is read at each load. */
  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly options: ModelLoaderOptions,
    private readonly host: FileHost<Tileset>,
  ) {
    super();
  }

  get loadingCount(): number {
    let count = 0;
    if (this.size > 0) for (const file of this.values()) count += Number(file.isLoading);
    return count;
  }

  /** Returns the file, and a function that lets go of it. */
  open(url: string, listener: () => void): [ModelFile<Tileset>, () => void] {
    const file = this.acquire(url, () => new ModelFile(url, this.importLoader(), this.options, this.host));
    file.listeners.add(listener);
    const close = (): void => {
      file.listeners.delete(listener);
      this.release(file);
    };
    return [file, close];
  }

  dispose(): void {
    this.sweep();
    this.loader?.dispose();
  }

  private async importLoader(): Promise<ModelLoader> {
    const { ModelLoader } = await import('./model-loader').catch(failToLoad);
    return (this.loader ??= new ModelLoader(this.renderer, this.options));
  }
}

function failToLoad(cause: unknown): never {
  throw explainScriptFailure('a model cannot be read', cause);
}

import { SharedPool } from '../../core/shared-pool';
import type { LoadedModel, ModelLoader } from '../../stream/model-loader';
import { request } from '../../stream/request';
import { explainScriptFailure } from '../lazy';
import type { Tileset } from '../streaming/tileset';
import type { World } from '../world';

/** One URL's model, loaded once for all who use it. */
export class ModelFile {
  model: LoadedModel | null = null;
  tileset: Tileset | null = null;
  error: Error | null = null;
  /** Told when it has loaded or failed. */
  readonly listeners = new Set<() => void>();
  private readonly download = new AbortController();

  constructor(
    private readonly url: string,
    private readonly loader: Promise<ModelLoader>,
    private readonly world: World,
  ) {
    const answer = request(url, { src: url, signal: this.download.signal, fetch: world.options.fetch });
    // The loader hears of a failure, once it is there. The name is only a hint of what else will be needed.
    Promise.all([answer, url.includes('.json') && importStreaming(world)]).catch(() => {});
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
    const { url, world } = this;
    const { signal } = this.download;
    const model = await (await this.loader).load(url, signal, answer);
    const streaming = model.tileset && (await importStreaming(world));
    if (signal.aborted) return model.dispose();
    this.tileset = streaming ? new streaming[0].Tileset(model.tileset!, streaming[1], world, this.reopen) : null;
    this.model = model;
    for (const extension of model.leftOut) world.notices.warn(`a model's extension ${extension} is left out.`);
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

/** The first tiles of most tilesets are bakes. */
const importStreaming = ({ batching }: World) =>
  Promise.all([import('../streaming/tileset'), batching.load().then(({ library }) => library.atlases.load())]).catch(
    failToLoad,
  );

function failToLoad(cause: unknown): never {
  throw explainScriptFailure('a model cannot be read', cause);
}

export class ModelFiles extends SharedPool<string, ModelFile> {
  private loader: ModelLoader | undefined;

  constructor(private readonly world: World) {
    super();
  }

  get loadingCount(): number {
    let count = 0;
    if (this.size > 0) for (const file of this.values()) count += Number(file.isLoading);
    return count;
  }

  /** Returns the file, and a function that lets go of it. */
  open(url: string, listener: () => void): [ModelFile, () => void] {
    const file = this.acquire(url, () => new ModelFile(url, this.importLoader(), this.world));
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
    const { ModelLoader } = await import('../../stream/model-loader').catch(failToLoad);
    return (this.loader ??= new ModelLoader(this.world.renderer, this.world.options));
  }
}

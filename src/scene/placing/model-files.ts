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

  constructor(url: string, loader: Promise<ModelLoader>, world: World) {
    const { signal } = this.download;
    const answer = request(url, signal, world.options.fetch);
    // The loader hears of a failure, once it is there. The name is only a hint of what else will be needed.
    Promise.all([answer, url.includes('.json') && importStreaming(world)]).catch(() => {});
    loader
      .then((loader) => loader.load(url, signal, answer))
      .then((model) => (signal.aborted ? model.dispose() : this.accept(model, world)))
      .catch((error: Error) => (this.error = error))
      .finally(() => [...this.listeners].forEach((tell) => tell()));
  }

  get isLoading(): boolean {
    return !this.model && !this.error;
  }

  dispose(): void {
    this.download.abort();
    this.model?.dispose();
    this.tileset?.dispose();
  }

  private async accept(model: LoadedModel, world: World): Promise<void> {
    if (model.tileset) {
      const [{ Tileset }, atlases] = await importStreaming(world);
      if (!this.download.signal.aborted) this.tileset = new Tileset(model.tileset, atlases, world);
    }
    // A file's scene is no node, and with a name it would be a part that holds all others.
    model.scene.name = '';
    this.model = model;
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

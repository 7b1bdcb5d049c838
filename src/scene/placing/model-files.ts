import { SharedPool } from '../../core/shared-pool';
import { nameOfUrl } from '../../stream/download';
import type { LoadedModel, ModelLoader } from '../../stream/model-loader';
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

  constructor(url: string, loader: ModelLoader, world: World) {
    loader
      .load(url, this.download.signal)
      .then((model) => (this.download.signal.aborted ? model.dispose() : this.accept(model, world)))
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
      const { Tileset } = await import('../streaming/tileset');
      try {
        if (!this.download.signal.aborted) this.tileset = new Tileset(model.tileset, world);
      } catch (cause) {
        throw new Error(
          `r3f-lod: the tileset ${nameOfUrl(model.tileset.url)} is refused: ${(cause as Error).message}.`,
          { cause },
        );
      }
    }
    // A file's scene is no node, and with a name it would be a part that holds all others.
    model.scene.name = '';
    this.model = model;
  }
}

export class ModelFiles extends SharedPool<string, ModelFile> {
  constructor(
    private readonly loader: ModelLoader,
    private readonly world: World,
  ) {
    super();
  }

  get loadingCount(): number {
    let count = 0;
    if (this.size > 0) for (const file of this.values()) count += Number(file.isLoading);
    return count;
  }

  /** Returns the file, and a function that lets go of it. */
  open(url: string, listener: () => void): [ModelFile, () => void] {
    const file = this.acquire(url, () => new ModelFile(url, this.loader, this.world));
    file.listeners.add(listener);
    const close = (): void => {
      file.listeners.delete(listener);
      this.release(file);
    };
    return [file, close];
  }

  dispose(): void {
    this.sweep();
    this.loader.dispose();
  }
}

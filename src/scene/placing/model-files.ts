import { SharedPool } from '../../core/shared-pool';
import type { LoadedModel, ModelLoader } from '../../stream/model-loader';

/** One URL's model, loaded once for all who use it. */
export class ModelFile {
  model: LoadedModel | null = null;
  error: Error | null = null;
  /** Told when it has loaded or failed. */
  readonly listeners = new Set<() => void>();
  private readonly download = new AbortController();

  constructor(url: string, loader: ModelLoader) {
    loader
      .load(url, this.download.signal)
      .then(
        (model) => (this.download.signal.aborted ? model.dispose() : (this.model = model)),
        (error: Error) => (this.error = error),
      )
      .finally(() => [...this.listeners].forEach((tell) => tell()));
  }

  get isLoading(): boolean {
    return !this.model && !this.error;
  }

  dispose(): void {
    this.download.abort();
    this.model?.dispose();
  }
}

export class ModelFiles extends SharedPool<string, ModelFile> {
  constructor(private readonly loader: ModelLoader) {
    super();
  }

  get loadingCount(): number {
    let count = 0;
    if (this.size > 0) for (const file of this.values()) count += Number(file.isLoading);
    return count;
  }

  /** Returns the file, and a function that lets go of it. */
  open(url: string, listener: () => void): [ModelFile, () => void] {
    const file = this.acquire(url, () => new ModelFile(url, this.loader));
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

import { releaseProxy, wrap, type Remote } from 'comlink';
import type { DecodedTile, decodeTile, TileFiles } from '../../formats/tileset/decode-tile';
import { watchLock, type holdLock } from '../../worker/lifeline';
import TileWorker from './tile-worker?worker&inline';

interface Thread {
  readonly worker: Worker;
  readonly remote: Remote<{ decodeTile: typeof decodeTile; holdLock: typeof holdLock }>;
  /** What ends each of its jobs if the worker goes. */
  readonly jobs: Set<(tile: null) => void>;
}

/** Decodes tiles on workers, or on the page where those cannot run. */
export class TileDecoder {
  private readonly threads: Thread[] = [];
  private readonly lifetime = new AbortController();
  private mostThreads = navigator.hardwareConcurrency > 4 ? 2 : 1;

  constructor(
    private readonly options: { createWorker?: () => Worker },
    private readonly onWorkerFailure: () => void,
  ) {
    // While the first tile downloads.
    this.startThread();
  }

  async decode(files: TileFiles, signal: AbortSignal): Promise<DecodedTile> {
    const tile = await this.decodeOnWorker(files);
    signal.throwIfAborted();
    return tile ?? (await import('../../formats/tileset/decode-tile')).decodeTile(files);
  }

  dispose(): void {
    this.mostThreads = 0;
    this.lifetime.abort();
    for (const { worker, remote, jobs } of this.threads.splice(0)) {
      worker.removeEventListener('error', this.giveUp);
      // Or comlink would keep the calls that are never answered, and with them the tiles' files.
      remote[releaseProxy]();
      worker.terminate();
      for (const end of jobs) end(null);
    }
  }

  private decodeOnWorker(files: TileFiles): Promise<DecodedTile | null> | null {
    if (this.threads.every(({ jobs }) => jobs.size > 0)) this.startThread();
    const thread = this.threads.toSorted((a, b) => a.jobs.size - b.jobs.size).at(0);
    if (!thread) return null;
    return new Promise((resolve, reject) => {
      thread.jobs.add(resolve);
      thread.remote
        .decodeTile(files)
        .then(resolve, reject)
        .finally(() => thread.jobs.delete(resolve));
    });
  }

  private startThread(): void {
    if (this.threads.length >= this.mostThreads) return;
    try {
      const worker = this.options.createWorker?.() ?? new TileWorker();
      worker.addEventListener('error', this.giveUp);
      const remote: Thread['remote'] = wrap(worker);
      watchLock(remote.holdLock(), this.lifetime.signal, this.giveUp);
      this.threads.push({ worker, remote, jobs: new Set() });
    } catch {
      this.giveUp();
    }
  }

  private readonly giveUp = (): void => {
    this.dispose();
    this.onWorkerFailure();
  };
}

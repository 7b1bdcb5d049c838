import { releaseProxy, wrap, type Remote } from 'comlink';
import type { Builder } from './builder';
import { watchLock } from './lifeline';

export class BuildWorker {
  readonly builder: Remote<Builder>;
  /** Resolves once it may be given work, which would hold up its first answer. */
  readonly ready: Promise<unknown>;
  /** Rejects when the worker cannot start, or dies. */
  readonly failure: Promise<never>;
  /** True once it has gone with no error. */
  hasEnded = false;
  private readonly dismissal = new AbortController();

  constructor(private readonly worker: Worker) {
    this.builder = wrap<Builder>(worker);
    const lock = (this.ready = this.builder.holdLock());
    this.failure = new Promise<never>((_resolve, reject) => {
      worker.addEventListener('error', ({ message = 'it could not start' }) => {
        const cure = 'If a content security policy forbids blob: workers, pass createWorker to <LODWorld>.';
        reject(new Error(`the worker failed (${message}). ${cure}`));
      });
      watchLock(lock, this.dismissal.signal, () => {
        this.hasEnded = true;
        reject(new Error('the worker was ended, perhaps for lack of memory.'));
      });
    });
    this.failure.catch(() => {});
  }

  dismiss(): void {
    this.dismissal.abort();
    // Or comlink would keep a call that is never answered, and with it the task and its model.
    this.builder[releaseProxy]();
    this.worker.terminate();
  }
}

export async function startWorker(createWorker?: () => Worker): Promise<BuildWorker> {
  return new BuildWorker(createWorker?.() ?? new (await import('./index?worker&inline')).default());
}

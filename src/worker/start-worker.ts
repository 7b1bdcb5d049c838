import { releaseProxy, wrap, type Remote } from 'comlink';
import type { Builder } from './builder';

/** A worker that has not answered by then never will. */
const MOST_START_MS = 15_000;

export class BuildWorker {
  readonly builder: Remote<Builder>;
  /** Resolves once it may be given work, which would hold up its first answer. */
  readonly ready: Promise<unknown>;
  /** Rejects when the worker cannot start, or dies. */
  readonly failure: Promise<never>;
  /** True once it has gone with no error. */
  hasEnded = false;
  private readonly dismissal = new AbortController();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly worker: Worker) {
    this.builder = wrap<Builder>(worker);
    const lock = (this.ready = this.builder.holdLock());
    this.failure = new Promise<never>((_resolve, reject) => {
      worker.addEventListener('error', ({ message = 'it could not start' }) => {
        const cure = 'If a content security policy forbids blob: workers, pass createWorker to <LODWorld>.';
        reject(new Error(`the worker failed (${message}). ${cure}`));
      });
      const end = (): void => {
        this.hasEnded = true;
        reject(new Error('the worker was ended, perhaps for lack of memory.'));
      };
      this.timer = setTimeout(end, MOST_START_MS);
      // No event tells of a worker that is closed or killed, but the lock that it holds comes free.
      lock
        .then(async (name: string | null) => {
          clearTimeout(this.timer);
          if (name) await navigator.locks.request(name, { signal: this.dismissal.signal }, end);
        })
        .catch(reject);
    });
    this.failure.catch(() => {});
  }

  dismiss(): void {
    clearTimeout(this.timer);
    this.dismissal.abort();
    // Or comlink would keep a call that is never answered, and with it the task and its model.
    this.builder[releaseProxy]();
    this.worker.terminate();
  }
}

export async function startWorker(createWorker?: () => Worker): Promise<BuildWorker> {
  return new BuildWorker(createWorker?.() ?? new (await import('./index?worker&inline')).default());
}

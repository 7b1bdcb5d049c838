import type { Remote } from 'comlink';
import type { Builder } from './builder';
import type { BuildWorker } from './start-worker';
import { failForScript } from '../core/scripts';

export interface WorkerTask {
  /** The most useful goes first. It is asked each time a worker comes free. */
  usefulness(): number;
  run(builder: Remote<Builder>, signal: AbortSignal): Promise<void>;
  fail(error: Error): void;
}

const MOST_WORKERS = 6;
/** An idle worker is ended after this, which frees its WebAssembly memory. */
const IDLE_MS = 3000;

/** Runs tasks on workers that exist only while there is work. */
export class WorkerPool {
  private readonly waiting = new Set<WorkerTask>();
  private readonly running = new Map<WorkerTask, AbortController>();
  private readonly idle: BuildWorker[] = [];
  private readonly retried = new WeakSet<WorkerTask>();
  private idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** `options` is read each time a worker starts. */
  constructor(
    private readonly options: { createWorker?: () => Worker },
    private readonly pageJobs: { readonly size: number },
    private readonly onDone: () => void,
  ) {}

  get size(): number {
    return this.waiting.size + this.running.size;
  }

  add(task: WorkerTask): void {
    // As under jsdom, where all is drawn in full.
    if (!this.options.createWorker && typeof Worker === 'undefined') return;
    this.waiting.add(task);
    // Not at once: the caller may be in the middle of a render, and more useful tasks may follow.
    if (this.waiting.size === 1) queueMicrotask(() => this.dispatch());
  }

  /** Drops a task, and ends its worker if it has started. */
  cancel(task: WorkerTask): void {
    this.waiting.delete(task);
    this.running.get(task)?.abort();
  }

  dispose(): void {
    for (const task of [...this.waiting, ...this.running.keys()]) this.cancel(task);
    this.endIdleWorkers();
  }

  private endIdleWorkers(): void {
    clearTimeout(this.idleTimer);
    for (const worker of this.idle.splice(0)) worker.dismiss();
  }

  private dispatch(): void {
    // On two cores, a second worker would stretch the page's own tasks past what can be felt.
    const least = this.pageJobs.size > 0 ? 1 : 2;
    const capacity = Math.min(MOST_WORKERS, Math.max(least, navigator.hardwareConcurrency - 2));
    while (this.waiting.size > 0 && this.running.size < capacity) {
      const task = [...this.waiting].reduce((best, next) => (next.usefulness() > best.usefulness() ? next : best));
      const cancellation = new AbortController();
      this.waiting.delete(task);
      this.running.set(task, cancellation);
      void this.run(task, cancellation.signal);
    }
  }

  private async run(task: WorkerTask, signal: AbortSignal): Promise<void> {
    const cancelled = new Promise((resolve) => signal.addEventListener('abort', resolve));
    let worker = this.idle.pop();
    try {
      worker ??= await (await import('./start-worker').catch(failForScript)).startWorker(this.options.createWorker);
      await Promise.race([worker.ready, worker.failure, cancelled]);
      if (!signal.aborted) await Promise.race([task.run(worker.builder, signal), worker.failure, cancelled]);
      signal.throwIfAborted();
      this.idle.push(worker);
      clearTimeout(this.idleTimer);
      this.idleTimer = setTimeout(() => this.endIdleWorkers(), IDLE_MS);
    } catch (error) {
      worker?.dismiss();
      // Its worker may have been killed for no fault of this task, so it gets a second.
      const mayRetry = worker?.hasEnded && !this.retried.has(task);
      if (mayRetry && !signal.aborted) this.waiting.add(task);
      else if (!signal.aborted) task.fail(error as Error);
      this.retried.add(task);
    }
    this.running.delete(task);
    this.dispatch();
    this.onDone();
  }
}

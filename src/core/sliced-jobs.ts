/** Work that yields wherever it may be paused. */
export type Steps<Result = void> = Generator<void, Result>;

const SLICE_MS = 12;
/** For a frame that could not finish the work anyway, and has much else to do. */
const SHORT_SLICE_MS = 1;

export function runToEnd<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** Runs main-thread work in order, in tasks short enough not to be felt. */
export class SlicedJobs {
  private readonly queue = new Set<Steps>();
  private isBehind = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  get size(): number {
    return this.queue.size;
  }

  add(job: Steps): void {
    this.queue.add(job);
    this.schedule();
  }

  /** Resolves with the job's result, or never if the jobs are cleared first. */
  run<Result>(job: Steps<Result>): Promise<Result> {
    return new Promise((resolve, reject: (error: Error) => void) => {
      this.add(
        (function* () {
          try {
            resolve(yield* job);
          } catch (error) {
            reject(error as Error);
          }
        })(),
      );
    });
  }

  /** Drops a job, running its `finally` blocks. */
  cancel(job: Steps): void {
    if (this.queue.delete(job)) job.return();
  }

  /** Runs a job to its end, out of turn. */
  finish(job: Steps): void {
    if (this.queue.delete(job)) runToEnd(job);
  }

  /** Does a slice now, so that a small model is ready in its first frame. */
  workInFrame(): void {
    if (this.queue.size > 0) this.work(this.isBehind ? SHORT_SLICE_MS : SLICE_MS);
  }

  clear(): void {
    for (const job of this.queue) this.cancel(job);
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private work(sliceMs: number): void {
    const deadline = performance.now() + sliceMs;
    this.isBehind = true;
    for (const job of this.queue) {
      for (let done = false; !done;) {
        if (performance.now() > deadline) return this.schedule();
        done = job.next().done === true;
      }
      this.queue.delete(job);
    }
    this.isBehind = false;
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.work(SLICE_MS);
    });
  }
}

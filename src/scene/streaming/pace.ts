/** Work may run this far ahead of its share of the time. */
const CREDIT_MS = 150;
const LEAST_GAP_MS = 12;

/** Runs a recurring job as soon as it may, while keeping it to a share of the page's time. */
export class Pace {
  private paidUntilMs = 0;
  private lastStartMs = -Infinity;
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `job` returns the share of the time that it may take. */
  constructor(private readonly job: () => number) {}

  get hasCredit(): boolean {
    return performance.now() >= this.paidUntilMs - CREDIT_MS;
  }

  runNow(): void {
    this.cancel();
    const startMs = (this.lastStartMs = performance.now());
    const share = this.job();
    this.paidUntilMs = Math.max(this.paidUntilMs, startMs) + (performance.now() - startMs) / share;
  }

  runSoon(): void {
    const turnMs = Math.max(this.lastStartMs + LEAST_GAP_MS, this.paidUntilMs - CREDIT_MS);
    this.timer ??= setTimeout(() => this.runNow(), turnMs - performance.now());
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}

/** The shares of the page's time that the job may take: while it is urgent, and otherwise. */
const URGENT_SHARE = 0.15;
const IDLE_SHARE = 0.04;
/** It may run this far ahead of its share. */
const CREDIT_MS = 150;
const LEAST_GAP_MS = 12;

/** Runs a recurring job as soon as it may, while keeping it to a share of the time. */
export class Pace {
  /** When the runs so far will have been paid for, at each of the two shares. */
  private urgentPaidAtMs = 0;
  private idlePaidAtMs = 0;
  private lastStartMs = -Infinity;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private timerAtMs = Infinity;

  constructor(
    private readonly job: () => void,
    private readonly isUrgent: () => boolean,
  ) {}

  get hasCredit(): boolean {
    return performance.now() >= this.creditAtMs;
  }

  runNow(): void {
    this.cancel();
    const wasUrgent = this.isUrgent();
    const startMs = (this.lastStartMs = performance.now());
    this.job();
    const tookMs = performance.now() - startMs;
    this.urgentPaidAtMs = Math.max(this.urgentPaidAtMs, startMs) + tookMs / URGENT_SHARE;
    this.idlePaidAtMs = wasUrgent ? 0 : Math.max(this.idlePaidAtMs, startMs) + tookMs / IDLE_SHARE;
  }

  runSoon(): void {
    const turnMs = Math.max(this.lastStartMs + LEAST_GAP_MS, this.creditAtMs);
    if (turnMs >= this.timerAtMs) return;
    this.cancel();
    this.timerAtMs = turnMs;
    this.timer = setTimeout(() => this.runNow(), turnMs - performance.now());
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timerAtMs = Infinity;
  }

  private get creditAtMs(): number {
    return Math.max(this.urgentPaidAtMs, this.isUrgent() ? 0 : this.idlePaidAtMs) - CREDIT_MS;
  }
}

/** A change this soon after the last one makes a thing restless. */
const MEMORY_SECONDS = 10;
const MOST_CALM_SECONDS = 64;

/** Tells a thing that changed once from one that keeps changing, which is not worth building for again and again. */
export class Unrest {
  private changedAt = -Infinity;
  private restless = false;
  /** How long it must hold still to count as calm. Each relapse doubles it. */
  private calmSeconds = 0.5;

  note(now: number): void {
    if (!this.restless && now > this.changedAt && now - this.changedAt < MEMORY_SECONDS) {
      this.restless = true;
      this.calmSeconds = Math.min(this.calmSeconds * 2, MOST_CALM_SECONDS);
    }
    this.changedAt = now;
  }

  isRestless(now: number): boolean {
    return (this.restless &&= now - this.changedAt < this.calmSeconds);
  }
}

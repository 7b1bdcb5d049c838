/** The error moves in steps of this factor. A step saves up to its square in bytes, as textures do. */
const STEP = 2 ** (1 / 4);
const MOST_STEPS = 48;
/** A view may want this share of the room. The rest is for tiles that are on their way in or out. */
const FULL_SHARE = 0.9;
const ROOMY_SHARE = 0.7;

/** The factor on the pixel error at which a view's tiles fit in memory. */
export class MemoryScale {
  private steps = 0;
  /** Fewer steps were too few for this view, and are not tried again: that would load the same tiles for ever. */
  private leastSteps = 0;

  get value(): number {
    return STEP ** this.steps;
  }

  /** Call when the view or the room has changed. */
  reconsider(): void {
    this.leastSteps = 0;
  }

  mayLower(wantedBytes: number, roomBytes: number): boolean {
    return this.steps > this.leastSteps && wantedBytes < roomBytes * ROOMY_SHARE;
  }

  lower(wantedBytes: number, roomBytes: number): void {
    this.steps = Math.max(this.leastSteps, this.steps - stepsFor((roomBytes * ROOMY_SHARE) / wantedBytes));
  }

  /** False when the view fits, or can get no coarser. */
  raise(wantedBytes: number, roomBytes: number): boolean {
    if (wantedBytes <= roomBytes * FULL_SHARE || this.steps === MOST_STEPS) return false;
    this.leastSteps = this.steps = Math.min(MOST_STEPS, this.steps + stepsFor(wantedBytes / (roomBytes * FULL_SHARE)));
    return true;
  }
}

function stepsFor(ratio: number): number {
  return Math.max(1, Math.floor(Math.log(ratio) / Math.log(STEP ** 2)));
}

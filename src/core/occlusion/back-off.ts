/** Culling pays when it saves this share of the triangles, and more than it costs. */
const LEAST_SAVED_SHARE = 0.1;
const FREE_FAILURES = 2;
const MOST_SKIPS = 48;
/** A frame with this many times more triangles than the last try is a new situation. */
const NEW_VIEW_GROWTH = 1.5;

/** Decides in which frames occlusion culling is tried, so that it costs little where nothing hides anything. */
export class BackOff {
  /** True when the last frame was not tried. One more, once the view has come to rest, would be. */
  hasSkipped = false;
  private failures = 0;
  private skipsLeft = 0;
  private triedTriangles = 0;

  shouldTry(triangles: number, isAtRest: boolean): boolean {
    const isNew = triangles > this.triedTriangles * NEW_VIEW_GROWTH;
    this.hasSkipped = !isAtRest && !isNew && this.skipsLeft-- > 0;
    return !this.hasSkipped;
  }

  note(triangles: number, saved: number, cost: number): void {
    const hasPaid = saved >= triangles * LEAST_SAVED_SHARE && saved > cost;
    this.triedTriangles = triangles;
    this.failures = hasPaid ? 0 : this.failures + 1;
    this.skipsLeft = this.failures > FREE_FAILURES ? Math.min(MOST_SKIPS, 2 ** this.failures) : 0;
  }
}

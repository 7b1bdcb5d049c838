/** Culling pays when it saves this share of the triangles, and more than it costs. */
const LEAST_SAVED_SHARE = 0.1;
const FREE_FAILURES = 2;
const MOST_SKIPS = 48;
/** A frame with this many times more triangles, or more effort, than the last try is a new situation. */
const NEW_VIEW_GROWTH = 1.5;
/** The usual effort takes about a twentieth of a frame this long. */
const USUAL_FRAME_MS = 40;
const MOST_EFFORT = 20;

/** Decides in which frames occlusion culling is tried, and how hard, so that it costs little where nothing hides anything. */
export class BackOff {
  /** True when the last frame was not tried. One more, once the view has come to rest, would be. */
  hasSkipped = false;
  /** 1 or more. Where drawing is slow, many more occluders can be painted in a small share of the frame. */
  effort = 1;
  private failures = 0;
  private skipsLeft = 0;
  private triedTriangles = 0;
  private triedEffort = 1;
  private frameStartMs = Infinity;

  /** True when the last try could be bettered, even with nothing changed. */
  get isKeener(): boolean {
    return this.effort > this.triedEffort * NEW_VIEW_GROWTH;
  }

  /** `wasDrawing` is false when the time since the last frame went on resting, building or loading. */
  nextFrame(nowMs: number, wasDrawing: boolean): void {
    const frameMs = wasDrawing ? nowMs - this.frameStartMs : 0;
    this.effort = Math.max(1, Math.min(MOST_EFFORT, Math.floor(frameMs / USUAL_FRAME_MS)));
    this.frameStartMs = nowMs;
  }

  shouldTry(triangles: number, isAtRest: boolean): boolean {
    const isNew = triangles > this.triedTriangles * NEW_VIEW_GROWTH || this.isKeener;
    this.hasSkipped = !isAtRest && !isNew && this.skipsLeft-- > 0;
    return !this.hasSkipped;
  }

  note(triangles: number, saved: number, cost: number): void {
    const { effort } = this;
    const hasPaid = saved * Math.sqrt(effort) >= triangles * LEAST_SAVED_SHARE && saved * effort > cost;
    this.triedTriangles = triangles;
    this.triedEffort = effort;
    this.failures = hasPaid ? 0 : this.failures + 1;
    this.skipsLeft = this.failures > FREE_FAILURES ? Math.min(MOST_SKIPS, 2 ** this.failures) : 0;
  }
}

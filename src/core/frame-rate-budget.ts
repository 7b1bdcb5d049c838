/** The error moves in steps of this factor, up to 32 times. */
const STEP = 2 ** (1 / 3);
const MOST_STEPS = 15;
/** Frames are judged by the median of a window, which a stall or a hidden tab does not move. */
const WINDOW_FRAMES = 9;
const WINDOW_SECONDS = 0.5;
const LEAST_WINDOW_FRAMES = 3;
/** Frames this much longer than the target count as slow. */
const TOLERANCE = 1.12;
/** Doubling the error must shorten frames by this share, or something else sets the pace, as a 30 Hz display does. */
const LEAST_GAIN = 0.05;
const STEPS_TO_JUDGE = 6;
/** Seconds of good frames before detail is tried again. Each failed try doubles it. */
const FIRST_WAIT_SECONDS = 2;
const MOST_WAIT_SECONDS = 64;
const REST_SECONDS = 0.5;

/** Holds a frame rate by raising the error, and gives the detail back when the view rests. */
export class FrameRateBudget {
  private steps = 0;
  private readonly window: number[] = [];
  private windowSeconds = 0;
  private stillSeconds = 0;
  private goodSeconds = 0;
  private waitSeconds = FIRST_WAIT_SECONDS;
  private isTryingFiner = false;
  /** Where the present run of slow windows began. */
  private climb: { steps: number; frameSeconds: number } | null = null;
  /** A frame time that less detail was found not to shorten. */
  private floorSeconds = 0;

  /** The factor on every limit. */
  get errorScale(): number {
    return this.stillSeconds >= REST_SECONDS ? 1 : STEP ** this.steps;
  }

  /**
   * `seconds` is the last frame's length, or null when the loop was idle before this one. `isMoving` when the camera
   * moved in it.
   */
  note(seconds: number | null, isMoving: boolean, fps: number | undefined): void {
    const wasResting = this.stillSeconds >= REST_SECONDS;
    this.stillSeconds = isMoving ? 0 : this.stillSeconds + (seconds ?? 0);
    if (fps === undefined) this.steps = this.floorSeconds = 0;
    if (fps === undefined || seconds === null || wasResting || !isMoving) return;
    this.window.push(seconds);
    this.windowSeconds += seconds;
    const { length } = this.window;
    if (length < WINDOW_FRAMES && (length < LEAST_WINDOW_FRAMES || this.windowSeconds < WINDOW_SECONDS)) return;
    const median = this.window.sort((a, b) => a - b)[length >> 1];
    this.window.length = this.windowSeconds = 0;
    if (median * TOLERANCE < this.floorSeconds) this.floorSeconds = 0;
    if (median > Math.max(1 / fps, this.floorSeconds) * TOLERANCE) this.coarsen(median, 1 / fps);
    else this.refine(median * length);
  }

  private coarsen(frameSeconds: number, targetSeconds: number): void {
    const climb = (this.climb ??= { steps: this.steps, frameSeconds });
    const isJudged = this.steps - climb.steps >= STEPS_TO_JUDGE || this.steps === MOST_STEPS;
    if (isJudged && frameSeconds > climb.frameSeconds * (1 - LEAST_GAIN)) {
      this.steps = climb.steps;
      this.floorSeconds = frameSeconds;
      this.climb = null;
    } else {
      if (isJudged && this.steps < MOST_STEPS) this.climb = { steps: this.steps, frameSeconds };
      if (this.isTryingFiner) this.waitSeconds = Math.min(MOST_WAIT_SECONDS, this.waitSeconds * 2);
      const stride = this.isTryingFiner || frameSeconds < 1.5 * targetSeconds ? 1 : 2;
      this.steps = Math.min(MOST_STEPS, this.steps + stride);
    }
    this.goodSeconds = 0;
    this.isTryingFiner = false;
  }

  private refine(seconds: number): void {
    this.climb = null;
    this.goodSeconds += seconds;
    if (this.steps === 0 || this.goodSeconds < (this.isTryingFiner ? FIRST_WAIT_SECONDS : this.waitSeconds)) return;
    this.steps--;
    this.goodSeconds = 0;
    this.isTryingFiner = true;
  }
}

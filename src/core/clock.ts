/** A world's time. */
export class Clock {
  /** The sum of the frames' clamped deltas, in seconds. */
  now = 0;
  /** Counts the times that the scene has been compared with what the kit knows of it. */
  polls = 0;
  /** True during a poll that compares everything. */
  thorough = false;
}

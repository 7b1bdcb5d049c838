import { moveShare } from './dither';
import type { Selection } from './selection';
import { LEVEL_BITS } from './level-numbers';

/** Set in a state's byte while it has a fade. */
const FADING = 128;

/**
 * A switch under way. Each level hands a share of the pattern to the finer ones and keeps the rest, so the levels
 * cover each pixel once however often the target changes. All shares move together, so a jump skips the levels between.
 */
class Fade {
  readonly finerShares: number[] = [];
  startedAt = 0;
  private updatedAt = 0;

  start(from: number, levelCount: number, now: number): this {
    for (let level = 0; level < levelCount; level++) this.finerShares[level] = Number(level > from);
    this.startedAt = this.updatedAt = now;
    return this;
  }

  /** Moves towards `target`, and tells whether there is still a way to go. Times are in seconds. */
  advance(target: number, levelCount: number, now: number, duration: number): boolean {
    let moving = false;
    for (let level = 1; level < levelCount; level++) {
      this.finerShares[level] = moveShare(this.finerShares[level], level > target, now - this.updatedAt, duration);
      moving ||= this.finerShares[level] !== Number(level > target);
    }
    this.updatedAt = now;
    return moving;
  }
}

const spareFades: Fade[] = [];

/** The main view's memory of some regions: a byte each, and a fade for the few that are switching. */
export class LevelStates {
  private readonly fades = new Map<number, Fade>();

  constructor(public levels: Uint8Array) {}

  fadeAt(slot: number): Fade | undefined {
    return this.levels[slot] & FADING ? this.fades.get(slot) : undefined;
  }

  /** Fades to `level`, from wherever a fade under way has got to. `duration` is in seconds. */
  fadeTo(slot: number, level: number, levelCount: number, { now, skipFadesFrom }: Selection, duration: number): void {
    const current = this.levels[slot] & LEVEL_BITS;
    let fade = this.fadeAt(slot);
    // The time since the last frame was spent going to the old target.
    if (fade) fade.advance(current, levelCount, now, duration);
    else this.fades.set(slot, (fade = (spareFades.pop() ?? new Fade()).start(current, levelCount, now)));
    this.levels[slot] = level | FADING;
    if (!(fade.startedAt < skipFadesFrom && fade.advance(level, levelCount, now, duration))) this.restAt(slot, level);
  }

  restAt(slot: number, level: number): void {
    const fade = this.fadeAt(slot);
    if (fade) {
      spareFades.push(fade);
      this.fades.delete(slot);
    }
    this.levels[slot] = level;
  }
}

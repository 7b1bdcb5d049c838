/** Cells in the 4 x 4 Bayer pattern. */
export const DITHER_STEPS = 16;

/** The cells `from <= rank < to` of the pattern, packed so that the whole pattern is 0. */
export type Dither = number;
export const SOLID: Dither = 0;

export function packDither(from: number, to: number): Dither {
  return from + (DITHER_STEPS - to) * (DITHER_STEPS + 1);
}

export function ditherFrom(dither: Dither): number {
  return dither % (DITHER_STEPS + 1);
}

export function ditherTo(dither: Dither): number {
  return DITHER_STEPS - Math.floor(dither / (DITHER_STEPS + 1));
}

/** The state of a `<DitherFade>`: how much of the pattern everything inside it may use. */
export class FadeGate {
  /** Seconds; undefined takes the gate above's, or the world's. */
  ownDuration: number | undefined;
  open: boolean;

  constructor(
    readonly parent: FadeGate | null,
    /** 0 is hidden, 1 is solid. */
    public share: number,
  ) {
    this.open = share > 0;
  }

  get duration(): number | undefined {
    return this.ownDuration ?? this.parent?.duration;
  }

  /** Cells of the pattern that this gate and those above it let through. */
  get steps(): number {
    return Math.min(Math.round(this.share * DITHER_STEPS), this.parent?.steps ?? DITHER_STEPS);
  }

  /** Tells whether it moved. */
  advance(seconds: number, defaultDuration: number): boolean {
    if (this.share === Number(this.open)) return false;
    this.share = moveShare(this.share, this.open, seconds, this.duration ?? defaultDuration);
    return true;
  }
}

/** A share from 0 to 1 after `seconds` of a fade that takes `duration` from end to end. */
export function moveShare(share: number, rising: boolean, seconds: number, duration: number): number {
  const step = duration > 0 ? seconds / duration : 1;
  return rising ? Math.min(1, share + step) : Math.max(0, share - step);
}

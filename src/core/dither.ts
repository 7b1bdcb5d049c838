/** Cells in the 4 x 4 Bayer pattern. */
export const DITHER_STEPS = 16;

/** The cells `from <= rank < to` of the pattern, packed so that the whole pattern is 0. */
export type Dither = number;
export const SOLID: Dither = 0;
export const HIDDEN: Dither = -1;

export function packDither(from: number, to: number): Dither {
  return from + (DITHER_STEPS - to) * (DITHER_STEPS + 1);
}

export function ditherFrom(dither: Dither): number {
  return dither % (DITHER_STEPS + 1);
}

export function ditherTo(dither: Dither): number {
  return DITHER_STEPS - Math.floor(dither / (DITHER_STEPS + 1));
}

/** The part of the pattern that everything inside a `<DitherFade>`, or inside an authored level, may use. */
export class Gate {
  parent: Gate | null = null;
  ownFrom = 0;
  ownTo = DITHER_STEPS;
  /** Seconds; undefined takes the gate above's, or the world's. */
  ownDuration: number | undefined;

  get from(): number {
    return Math.max(this.ownFrom, this.parent?.from ?? 0);
  }

  get to(): number {
    return Math.min(this.ownTo, this.parent?.to ?? DITHER_STEPS);
  }

  get duration(): number | undefined {
    return this.ownDuration ?? this.parent?.duration;
  }
}

/** A share from 0 to 1 after `seconds` of a fade that takes `duration` from end to end. */
export function moveShare(share: number, rising: boolean, seconds: number, duration: number): number {
  const step = duration > 0 ? seconds / duration : 1;
  return rising ? Math.min(1, share + step) : Math.max(0, share - step);
}

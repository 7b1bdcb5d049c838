import type { Offer } from './bake-order';
import { interpolatePassingSize, type Judge, type Trial } from './picture/judge';

/** A smaller picture will not mend this. */
const HOPELESS_SCORE = 3;

/** A bake's error in model units, tried at rising pixel sizes. Nothing when it passes at none of them. */
export function measureOffer({ subject, leastError }: Offer, judge: Judge, pixelSizes: number[]): number | undefined {
  let failed: Trial | undefined;
  for (const pixelSize of pixelSizes) {
    const trial = { pixelSize, score: judge.score(subject, pixelSize) };
    if (trial.score <= 1) return Math.max(leastError, interpolatePassingSize(failed, trial));
    if (trial.score > HOPELESS_SCORE) return;
    failed = trial;
  }
}

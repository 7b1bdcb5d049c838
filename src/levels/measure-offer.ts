import { MathUtils } from 'three';
import type { Offer } from './bake-order';
import type { Judge } from './picture/judge';
import type { Subject } from './picture/picture-mesh';

/** A proxy may have more off pixels than usual once it saves this many times its triangles, in proportion. */
const LENIENT_SAVING = 24;
/** A coarser proxy gets only as much of that as the one before it needs, times this. */
const LENIENCY_STEP = 1.25;
/** The score is a mean over directions, so some room is left for the worse ones. */
const MOST_CEILING_SHARE = 0.93;
/** A smaller picture will not mend this. */
const HOPELESS_SCORE = 4;

export interface Trial {
  judge: Judge;
  /** Model units, rising. */
  pixelSizes: number[];
  /** Of the mesh levels that the bake would replace. */
  meshCost: number;
  /** The share of the ceiling at which the judge's score is 1. */
  tolerance: number;
  /** The last bake that passed. */
  finer: Subject | undefined;
}

export interface Verdict {
  /** Model units. */
  error: number;
  /** The judge's score where it passed. Over 1, it passed by leniency. */
  score: number;
}

/**
 * Nothing when the bake passes at none of the sizes. A fine, contrasty facade fails the check against itself when it
 * moves by under a pixel. No level can match such shimmer, so it is not held against a proxy that saves much.
 */
export function measureOffer(
  { bake, subject, leastError }: Offer,
  { judge, pixelSizes, meshCost, finer, tolerance }: Trial,
): Verdict | undefined {
  const saving = bake.kind === 'proxy' ? meshCost / (bake.indices.length / 3) : 0;
  const mostLeniency = MathUtils.clamp(saving / LENIENT_SAVING, 1, HOPELESS_SCORE);
  let failed: { size: number; excess: number } | undefined;
  for (const size of pixelSizes) {
    const score = judge.score(subject, size, mostLeniency);
    const needsShimmer = score * tolerance > 1 && score <= mostLeniency;
    const leniency = Math.min(
      mostLeniency,
      Math.max(MOST_CEILING_SHARE / tolerance, needsShimmer ? 1 + judge.scoreShimmer(size) : 0),
    );
    const needsFiner = finer && score > 1 && score <= leniency;
    const excess = score / (needsFiner ? Math.max(1, LENIENCY_STEP * judge.score(finer, size, leniency)) : leniency);
    if (excess <= 1) {
      const passingSize = failed ? size * (failed.size / size) ** ((1 - excess) / (failed.excess - excess)) : size;
      return { error: Math.max(leastError, passingSize), score };
    }
    if (excess > HOPELESS_SCORE) return;
    failed = { size, excess };
  }
}

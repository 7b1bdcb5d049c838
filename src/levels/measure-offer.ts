import type { Offer } from './bake-order';
import type { Judge } from './picture/judge';
import type { Subject } from './picture/picture-mesh';

/** A proxy may have more off pixels than usual once it saves this many times its triangles, and in proportion. */
const LENIENT_SAVING = 24;
const MOST_LENIENCY = 4;
/** A coarser proxy gets only as much of that as the one before it needs, times this. */
const LENIENCY_STEP = 1.25;
/** A smaller picture will not mend this. */
const HOPELESS_SCORE = 4;

export interface Trial {
  judge: Judge;
  /** Model units, rising. */
  pixelSizes: number[];
  /** Of the mesh levels that the bake would replace. */
  meshCost: number;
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
 * Nothing when the bake passes at none of the sizes. No flat picture matches a fine, contrasty facade from every side:
 * without leniency, its tower would draw every window until it was a speck.
 */
export function measureOffer(
  { bake, subject, leastError }: Offer,
  { judge, pixelSizes, meshCost, finer }: Trial,
): Verdict | undefined {
  const saving = bake.kind === 'proxy' ? meshCost / (bake.indices.length / 3) : 0;
  const leniency = Math.max(1, Math.min(MOST_LENIENCY, saving / LENIENT_SAVING));
  let failed: { size: number; excess: number } | undefined;
  for (const size of pixelSizes) {
    const score = judge.score(subject, size, leniency);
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

import { DEFAULTS } from '../../levels/build-level-tree';
import { chooseEffort } from '../../levels/level-chain';
import { countTriangles, joinPrimitives, measureBounds, measureRadius } from '../../levels/mesh/joined-mesh';
import type { JoinedMesh } from '../../levels/mesh/joined-mesh';
import { buildTriangleTree } from '../../levels/mesh/triangle-tree';
import { partBakeable } from '../../levels/part-bakeable';
import { Judge } from '../../levels/picture/judge';
import type { Subject } from '../../levels/picture/picture-mesh';
import type { Appearance } from '../../levels/picture/surface-sampler';
import type { Primitive } from '../../levels/source-model';

/** Errors are sampled, here and in the build, and not at the same points. */
export const ERROR_LENIENCY = 1.2;
/** Pictures are sampled too, and an error lies between two sizes that were tried. */
const SCORE_LENIENCY = 1.4;

/** Compares a region's bakes, in pictures, with what they stand for. */
export class BakeJudge {
  private judge: Judge | undefined;

  constructor(
    private readonly source: JoinedMesh,
    private readonly appearance: Appearance,
    private readonly judged: boolean,
  ) {}

  /** What stays beside a bake for its material can be told from the source. What stays for a seam cannot. */
  canJudge(beside: Primitive[]): boolean {
    return countTriangles(this.keepBakeable(joinPrimitives(beside))) === 0;
  }

  /** The judge's score for a bake at its error, when that is too much. */
  findExcess(subject: Subject, error: number): number | undefined {
    const judge = (this.judge ??= this.createJudge());
    const score = judge.score(subject, error);
    return score > SCORE_LENIENCY && judge.score(subject, ERROR_LENIENCY * error) > SCORE_LENIENCY ? score : undefined;
  }

  private createJudge(): Judge {
    const modelRadius = measureRadius(this.source, measureBounds(this.source));
    const bakeable = this.keepBakeable(this.source);
    // A region's depth in its build is not stored. Below the root, windows are the middles of the root's.
    const effort = chooseEffort(countTriangles(bakeable), 1);
    const options = { ...effort, modelRadius, tolerance: DEFAULTS.tolerance, offPixelsOnly: !this.judged };
    return new Judge(buildTriangleTree(bakeable), this.appearance, options);
  }

  private keepBakeable(mesh: JoinedMesh): JoinedMesh {
    return partBakeable(mesh, this.appearance.materials, 0).bakeable;
  }
}

import type { Bake } from '../../levels/bake';
import { DEFAULTS } from '../../levels/build-level-tree';
import { measureOffer } from '../../levels/measure-offer';
import { countTriangles, joinPrimitives, measureBounds, measureRadius } from '../../levels/mesh/joined-mesh';
import type { JoinedMesh } from '../../levels/mesh/joined-mesh';
import { buildTriangleTree } from '../../levels/mesh/triangle-tree';
import { partBakeable } from '../../levels/part-bakeable';
import { Judge } from '../../levels/picture/judge';
import type { Appearance } from '../../levels/picture/surface-sampler';
import type { Primitive } from '../../levels/source-model';
import { pictureBake } from './region-reader';

/** Errors are sampled, here and in the build, and not at the same points. */
export const ERROR_LENIENCY = 1.2;
const { tolerance } = DEFAULTS;

/** Compares a region's bakes, in pictures, with what they stand for. */
export class BakeJudge {
  private judge: Judge | undefined;

  constructor(
    private readonly source: JoinedMesh,
    private readonly appearance: Appearance,
  ) {}

  /** What stays beside a bake for its material can be told from the source. What stays for a seam cannot. */
  canJudge(beside: Primitive[]): boolean {
    return countTriangles(this.keepBakeable(joinPrimitives(beside))) === 0;
  }

  /**
   * The share of the ceiling on off pixels that a bake has at its error, when that is too much. A proxy over the
   * ceiling must pass by the builder's own rule, which weighs `meshTriangles`, those that it stands in for.
   */
  findExcess(bake: Bake, error: number, meshTriangles: number): number | undefined {
    const judge = (this.judge ??= this.createJudge());
    const subject = pictureBake(bake);
    const share = judge.score(subject, error, Infinity) * tolerance;
    if (share <= 1) return;
    const pixelSizes = [error, ERROR_LENIENCY * error];
    const trial = { judge, pixelSizes, meshCost: meshTriangles, tolerance, finer: undefined };
    return bake.kind === 'proxy' && measureOffer({ bake, subject, leastError: 0 }, trial) ? undefined : share;
  }

  private createJudge(): Judge {
    const modelRadius = measureRadius(this.source, measureBounds(this.source));
    const tree = buildTriangleTree(this.keepBakeable(this.source));
    return new Judge(tree, this.appearance, { modelRadius, tolerance, directions: 10, windowPx: 32 });
  }

  private keepBakeable(mesh: JoinedMesh): JoinedMesh {
    return partBakeable(mesh, this.appearance.materials, 0).bakeable;
  }
}

import { Box3, Matrix4, Sphere, Vector3, type Mesh } from 'three';
import type { Box } from '../../core/box';
import { Hasher, identityOf } from '../../core/hasher';
import type { Metric } from '../../core/region';
import { SharedPool, type Disposable } from '../../core/shared-pool';
import { LevelGroup } from '../../graph/groups';
import type { Piece } from '../../graph/piece';
import { createDrawLevel } from '../../render/draw';
import { findLevelErrors } from '../../sources/built/level-errors';
import type { WorkerPool } from '../../worker/worker-pool';
import type { Levels } from './placeable';

const NOTHING = createDrawLevel('none', []);
/** Levels that cannot be measured, such as skinned ones, give way at a quarter of the screen, then at each third of that. */
const FIRST_COVERAGE = 0.25;
const COVERAGE_STEP = 3;

/** Chains of authored levels. Thousands of components with the same ones share one, which selection finds in the cache. */
export class AuthoredLevels extends SharedPool<number, Pick<Levels, 'hierarchy'> & Disposable> {
  constructor(private readonly workers: WorkerPool) {
    super();
  }

  /** `merged` has what batches draw of each level of the piece: null where that is nothing. */
  join(piece: Piece, merged: readonly (Levels | null)[]): Levels {
    const set = piece.set!;
    const colors: number[] = [];
    const levels = set.levels.map((_node, at) => {
      const firstSlot = colors.length / 3;
      colors.push(...(merged[at]?.colors ?? []));
      return createDrawLevel('authored', merged[at]?.hierarchy.root.levels[0].draws ?? [], { firstSlot });
    });
    const { metric, thresholds } = this.findThresholds(piece);
    if (thresholds.length > levels.length) levels.push(NOTHING);

    const isReady = levels.map((_level, at) => {
      const object = set.levels[at]?.object;
      return !(object instanceof LevelGroup && object.isLoading);
    });
    const fallbacks = levels.map((_level, at) => {
      const coarser = isReady.indexOf(true, at);
      return coarser === at || (coarser >= 0 && coarser < set.levels.length)
        ? coarser
        : Math.max(0, isReady.lastIndexOf(true, at));
    });

    const { bounds, radius } = measureSet(piece, merged);
    const root = { index: 0, bounds, radius, thresholds, levels, children: [], sourceTriangles: levels[0].triangles };
    const key = new Hasher().addText(metric).addAll(thresholds).addAll(fallbacks).addAll(bounds).add(radius);
    for (const each of merged) key.add(each ? identityOf(each.hierarchy) : 0);
    const chain = this.acquire(key.digest(), () => ({
      hierarchy: { root, regionCount: 1, metric, fallbacks, provisional: false },
      dispose() {},
    }));
    const release = (): void => {
      this.release(chain);
      for (const each of merged) each?.release();
    };
    return {
      hierarchy: chain.hierarchy,
      sources: merged.map((each) => each?.sources[0] ?? null),
      colors,
      ids: merged.flatMap((each) => each?.ids ?? []),
      release,
    };
  }

  private findThresholds({ set, merges }: Piece): { metric: Metric; thresholds: number[] } {
    const { levels, thresholds: given } = set!;
    const finestOnly = levels.map((_node, at) => (at === 0 ? 0 : Infinity));
    if (given) return given.levelCount === levels.length ? given : { metric: 'error', thresholds: finestOnly };
    if (merges.includes(null)) {
      const thresholds = levels.map((_node, at) => at && COVERAGE_STEP ** (at - 1) / FIRST_COVERAGE);
      return { metric: 'inverseCoverage', thresholds };
    }
    const isMerged = merges.length > 0 && merges.every((merge) => merge!.isReady);
    const errors = isMerged
      ? findLevelErrors(
          merges.map((merge) => merge!.model),
          this.workers,
        )
      : null;
    return { metric: 'error', thresholds: errors ?? finestOnly };
  }
}

/** Round all levels, whoever draws them. */
function measureSet(piece: Piece, merged: readonly (Levels | null)[]): { bounds: Box; radius: number } {
  const box = new Box3();
  const spheres: Sphere[] = [];
  piece.set!.levels.forEach((level, at) => {
    const root = merged[at]?.hierarchy.root;
    if (root) {
      const merged = new Box3().setFromArray(root.bounds);
      box.union(merged);
      spheres.push(new Sphere(merged.getCenter(new Vector3()), root.radius));
    }
    for (const node of root ? [] : level.list()) {
      const { geometry } = node.object as Partial<Mesh>;
      if (!geometry?.attributes.position) continue;
      if (!geometry.boundingBox) geometry.computeBoundingBox();
      if (!geometry.boundingSphere) geometry.computeBoundingSphere();
      const matrix = piece.locate(node, new Matrix4());
      box.union(geometry.boundingBox!.clone().applyMatrix4(matrix));
      spheres.push(geometry.boundingSphere!.clone().applyMatrix4(matrix));
    }
  });
  if (box.isEmpty()) return { bounds: [0, 0, 0, 0, 0, 0], radius: 0 };
  const { center, radius } = box.getBoundingSphere(new Sphere());
  const reach = Math.max(...spheres.map((sphere) => sphere.center.distanceTo(center) + sphere.radius));
  return { bounds: [...box.min.toArray(), ...box.max.toArray()], radius: Math.min(radius, reach) };
}

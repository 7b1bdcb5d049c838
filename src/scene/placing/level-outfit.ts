import { Box3, Matrix4, Sphere, Vector3, type Mesh } from 'three';
import type { Box } from '../../core/box';
import { Hasher, identityOf } from '../../core/hasher';
import type { Metric } from '../../core/region';
import type { Disposable } from '../../core/shared-pool';
import { createDrawLevel } from '../../render/draw';
import type { Batching } from '../batching';
import { LevelGroup } from '../groups';
import type { Outfit } from '../models/outfit';
import type { Bundle } from '../template/bundle';
import type { Piece } from '../template/piece';
import type { Workshop } from '../workshop';

export type LevelChain = Pick<Outfit, 'hierarchy'> & Disposable;

const NOTHING = createDrawLevel('none', []);
/** Levels that cannot be measured, such as skinned ones, give way at a quarter of the screen, then at each third of that. */
const FIRST_COVERAGE = 0.25;
const COVERAGE_STEP = 3;

/** Joins the outfits of authored levels into one chain. An outfit is null where three draws the whole level. */
export function dressLevels(piece: Piece, outfits: readonly (Outfit | null)[], { chains, batching }: Workshop): Outfit {
  const set = piece.set!;
  const colors: number[] = [];
  const levels = set.levels.map((_node, at) => {
    const firstSlot = colors.length / 3;
    colors.push(...(outfits[at]?.colors ?? []));
    return createDrawLevel('authored', outfits[at]?.hierarchy.root.levels[0].draws ?? [], firstSlot);
  });
  const { metric, thresholds } = findThresholds(piece, batching.loaded);
  if (thresholds.length > levels.length) levels.push(NOTHING);

  const isReady = levels.map((_level, at) => {
    const object = set.levels[at]?.object;
    return !(object instanceof LevelGroup && object.isLoading);
  });
  const standIns = levels.map((_level, at) => {
    if (isReady[at]) return at;
    const coarser = isReady.indexOf(true, at);
    return coarser >= 0 && coarser < set.levels.length ? coarser : Math.max(0, isReady.lastIndexOf(true, at));
  });
  const { bounds, radius } = measureSet(piece, outfits);
  const root = { index: 0, bounds, radius, thresholds, levels, children: [], sourceTriangles: levels[0].triangles };
  // Thousands of components with the same levels share one chain, which selection then finds in the cache.
  const key = new Hasher().addText(metric).addAll(thresholds).addAll(standIns).addAll(bounds).add(radius);
  for (const outfit of outfits) key.add(outfit ? identityOf(outfit.hierarchy) : 0);
  const chain = chains.acquire(key.digest(), () => ({
    hierarchy: { root, regionCount: 1, metric, standIns, provisional: false },
    dispose() {},
  }));
  const release = (): void => {
    chains.release(chain);
    for (const outfit of outfits) outfit?.release();
  };
  return { hierarchy: chain.hierarchy, colors, release };
}

function findThresholds({ set, bundles }: Piece, batching: Batching | null): { metric: Metric; thresholds: number[] } {
  const { levels, thresholds: given } = set!;
  const finestOnly = levels.map((_node, at) => (at === 0 ? 0 : Infinity));
  if (given) return given.levelCount === levels.length ? given : { metric: 'error', thresholds: finestOnly };
  if (bundles.includes(null)) {
    return {
      metric: 'inverseCoverage',
      thresholds: levels.map((_node, at) => at && COVERAGE_STEP ** (at - 1) / FIRST_COVERAGE),
    };
  }
  return { metric: 'error', thresholds: batching?.measureLevels(bundles as Bundle[]) ?? finestOnly };
}

/** Round all levels, whoever draws them. */
function measureSet(piece: Piece, outfits: readonly (Outfit | null)[]): { bounds: Box; radius: number } {
  const box = new Box3();
  const spheres: Sphere[] = [];
  piece.set!.levels.forEach((level, at) => {
    const root = outfits[at]?.hierarchy.root;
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

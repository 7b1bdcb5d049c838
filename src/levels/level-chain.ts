import { MOST_DISTANCE_IN_ERRORS } from './level-tree';
import { prepareFinish } from './mesh/finish-level';
import { isSmooth } from './mesh/fit-vertices';
import { countTriangles, measureBounds, measureRadius, type JoinedMesh } from './mesh/joined-mesh';
import { reduce, type Reduction } from './mesh/reduce';
import { buildTriangleTree } from './mesh/triangle-tree';
import { Judge } from './picture/judge';
import { pictureMesh } from './picture/picture-mesh';
import type { Appearance } from './picture/surface-sampler';

export interface MeasuredMesh {
  mesh: JoinedMesh;
  /** Model units. */
  error: number;
  /** From the source, where that was measured. */
  distance?: number;
}

export interface ChainOptions {
  appearance: Appearance;
  modelRadius: number;
  tolerance: number;
  /** The region's depth in the tree. */
  depth: number;
  copies: number;
  impostorShare?: number;
  /** True when the levels must use the source's own vertices. */
  keepsVertices?: boolean;
}

/** Under this, a draw costs more than its triangles. */
const LEAST_TRIANGLES = 24;
/** A step that keeps more than this share of the triangles has stalled. */
const STALLED_SHARE = 0.85;
/** Of the model's radius. A level with this error shows only when the model is four pixels across. */
const GREATEST_ERROR = 0.5;
/** Of the same. A level that strays farther has lost whole parts, which a budget or a forced level would show. */
const GREATEST_DISTANCE = 0.25;

/** Levels finer than this share of the radius serve only a model that overflows the screen, so steps are longer. */
const FINE_ERROR = 1 / 2000;
const FINE_TRIANGLES = 8000;
/** A source's first step is blind, so only a dense one takes a long one. */
const FINE_SOURCE_TRIANGLES = 40_000;
const FINE_KEPT_SHARE = 0.45;
/** A smooth surface loses its shape evenly, so every step is of use, and shorter ones waste fewer triangles. */
const SMOOTH_KEPT_SHARE = 0.74;

/** Ever coarser meshes made from `start`, each measured against `source`. Each is made only when asked for. */
export function* coarsen(
  source: JoinedMesh,
  start: MeasuredMesh,
  options: ChainOptions,
): Generator<MeasuredMesh, undefined> {
  const { appearance, modelRadius, tolerance, depth } = options;
  if (countTriangles(start.mesh) <= LEAST_TRIANGLES || modelRadius === 0) return;
  const { keptShare, attempts, directions, windowPx } = chooseEffort(countTriangles(source), depth);
  const sourceTree = buildTriangleTree(source);
  const judge = new Judge(sourceTree, appearance, { modelRadius, tolerance, directions, windowPx });
  const errorLimit = GREATEST_ERROR * modelRadius;
  const bounds = measureBounds(source);
  const room = options.keepsVertices ? undefined : { bounds, radius: measureRadius(source, bounds) };
  const finish = room && prepareFinish(sourceTree, { materials: appearance.materials, modelRadius, depth, room });
  // Only pictures can vouch for a level that strays past its error, and they leave out such things as transmission.
  const mostDistanceInErrors = appearance.materials.every(({ bakeable }) => bakeable) ? MOST_DISTANCE_IN_ERRORS : 1;
  let { error } = start;
  let finer: Reduction = {
    tree: start.mesh === source ? sourceTree : buildTriangleTree(start.mesh),
    distance: error,
    estimate: 0,
  };
  if (start.mesh !== source) judge.addSubstitute(pictureMesh(finer.tree, appearance), error);
  const usualShare = room && depth === 0 && attempts > 1 && isSmooth(finer.tree) ? SMOOTH_KEPT_SHARE : keptShare;
  for (
    let triangles = countTriangles(start.mesh);
    triangles > LEAST_TRIANGLES;
    triangles = countTriangles(finer.tree.mesh)
  ) {
    const isFine = error < FINE_ERROR * modelRadius && triangles > (error > 0 ? FINE_TRIANGLES : FINE_SOURCE_TRIANGLES);
    const targetTriangles = Math.floor(triangles * (isFine ? Math.min(keptShare, FINE_KEPT_SHARE) : usualShare));
    const leastDistance = Math.max(finer.distance, error);
    const level = reduce(sourceTree, finer, { targetTriangles, errorLimit, depth, attempts, leastDistance, room });
    if (
      !level ||
      level.distance > GREATEST_DISTANCE * modelRadius ||
      countTriangles(level.tree.mesh) > triangles * STALLED_SHARE
    )
      return;
    // The next level is made from this one unfinished, or overlays would rise with every step.
    const { tree, distance } = finish?.(level) ?? level;
    const subject = pictureMesh(tree, appearance);
    error = judge.findPassingSize(subject, Math.max(error, distance / mostDistanceInErrors));
    if (error > errorLimit) return;
    judge.addSubstitute(subject, error);
    yield { mesh: tree.mesh, error, distance };
    finer = level;
  }
}

interface Effort {
  /** Of the triangles, at each step. */
  keptShare: number;
  attempts: number;
  directions: number;
  windowPx: number;
}

/** Steps and pictures in proportion to the source, which keeps the time linear down to tiny models. */
export function chooseEffort(triangles: number, depth: number): Effort {
  if (triangles < 2000) return { keptShare: 0.4, attempts: 1, directions: 4, windowPx: 16 };
  const windowPx = Math.round(Math.max(24, Math.min(depth === 0 ? 44 : 32, Math.sqrt(triangles) / 4)));
  return { keptShare: depth === 0 ? 0.6 : 0.5, attempts: 2, directions: 10, windowPx };
}

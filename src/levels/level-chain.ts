import { countTriangles, type JoinedMesh } from './mesh/joined-mesh';
import { simplify } from './mesh/simplify';
import { measureSurfaceDistance } from './mesh/surface-distance';
import { buildTriangleTree } from './mesh/triangle-tree';
import { Judge } from './picture/judge';
import { pictureMesh } from './picture/picture-mesh';
import type { Look } from './picture/surface-sampler';

export interface MeasuredMesh {
  mesh: JoinedMesh;
  /** Model units. */
  error: number;
}

export interface ChainOptions {
  look: Look;
  modelRadius: number;
  tolerance: number;
  /** The region's depth in the tree. */
  depth: number;
}

/** Under this, a draw costs more than its triangles. */
const LEAST_TRIANGLES = 24;
/** A step that keeps more than this share of the triangles has stalled. */
const STALLED_SHARE = 0.85;
/** Of the model's radius. A level with this error shows only when the model is four pixels across. */
const GREATEST_ERROR = 0.5;

/** Ever coarser meshes made from `start`, each measured against `source`. Each is made only when asked for. */
export function* coarsen(
  source: JoinedMesh,
  start: MeasuredMesh,
  options: ChainOptions,
): Generator<MeasuredMesh, undefined> {
  const { look, modelRadius, tolerance, depth } = options;
  if (countTriangles(start.mesh) <= LEAST_TRIANGLES || modelRadius === 0) return;
  const { keptShare, directions, windowPx } = chooseEffort(countTriangles(source), depth);
  const sourceTree = buildTriangleTree(source);
  const judge = new Judge(sourceTree, look, { modelRadius, tolerance, directions, windowPx });
  const errorLimit = GREATEST_ERROR * modelRadius;
  let { mesh, error } = start;
  let distance = 0;
  while (countTriangles(mesh) > LEAST_TRIANGLES) {
    const triangles = countTriangles(mesh);
    const simpler = simplify(mesh, { targetTriangles: Math.floor(triangles * keptShare), errorLimit, depth });
    mesh = simpler.mesh;
    if (countTriangles(mesh) === 0 || countTriangles(mesh) > triangles * STALLED_SHARE) return;
    const tree = buildTriangleTree(mesh);
    distance = measureSurfaceDistance(sourceTree, tree, error);
    if (distance > errorLimit) return;
    error = judge.findPassingSize(pictureMesh(tree, look), distance);
    if (error > errorLimit) return;
    yield { mesh, error };
  }
}

/** Steps and pictures in proportion to the source, which keeps the time linear down to tiny models. */
function chooseEffort(triangles: number, depth: number): { keptShare: number; directions: number; windowPx: number } {
  if (triangles < 2000) return { keptShare: 0.4, directions: 4, windowPx: 16 };
  const windowPx = Math.round(Math.max(24, Math.min(depth === 0 ? 64 : 36, Math.sqrt(triangles) / 4)));
  return { keptShare: 0.6, directions: 12, windowPx };
}

import { confine, findFixedPoints, type Room } from './fit-vertices';
import { countTriangles, STRAY } from './joined-mesh';
import { NearestSurface } from './nearest-surface';
import { simplify, type SimplifyOptions } from './simplify';
import { measureSurfaceDistance } from './surface-distance';
import { buildTriangleTree, type TriangleTree } from './triangle-tree';
import { findWedges } from './wedges';

export interface Reduction {
  tree: TriangleTree;
  /** From the source, both ways, in model units, and no less than `estimate`. */
  distance: number;
  /** The simplifier's own idea of the error. */
  estimate: number;
}

export interface ReduceOptions extends Omit<SimplifyOptions, 'strayLimit' | 'fixedPoints'> {
  /** Model units. No smaller distance is sought or reported. */
  leastDistance: number;
  attempts: number;
  /** Where vertices may move. Without it, a level has only vertices of the source. */
  room?: Room;
}

/** A sample strays when it lies this many times farther than the simplifier thinks. */
const STRAY_FACTOR = 1.4;
/** Another attempt is worth its time when the worst sample is this far over the limit. */
const RETRY_FACTOR = 1.2;

/**
 * One step down from `finer`, measured against `source`; nothing when no triangle is left.
 *
 * The simplifier averages over area, so it shortens pins and fins almost for free, and one such spot would set the
 * error of the whole level. Where the surface strays, the vertices of `finer` are marked to stay and the step is redone.
 */
export function reduce(source: TriangleTree, finer: Reduction, options: ReduceOptions): Reduction | undefined {
  const wedges = findWedges(finer.tree.mesh);
  const { room } = options;
  const fixedPoints = room && findFixedPoints(finer.tree, wedges);
  const report = markStrays(finer.tree);
  let limit = Math.max(options.leastDistance, STRAY_FACTOR * finer.estimate) * RETRY_FACTOR;
  let best: Reduction | undefined;
  for (let attempt = 0; attempt < options.attempts; attempt++) {
    const { mesh, error: estimate } = simplify(finer.tree.mesh, wedges, { ...options, strayLimit: limit, fixedPoints });
    if (countTriangles(mesh) === 0 || (best && countTriangles(mesh) > 1.25 * countTriangles(best.tree.mesh))) break;
    limit = Math.max(options.leastDistance, STRAY_FACTOR * estimate);
    if (room) confine(mesh, room);
    const tree = buildTriangleTree(mesh);
    const strays = attempt + 1 < options.attempts ? { limit, report } : undefined;
    // A mark in vertex colours can vanish at no distance, and between the judge's windows. The estimate counts it.
    const atLeast = Math.max(options.leastDistance, mesh.layout.slots.has('color') ? estimate : 0);
    const distance = measureSurfaceDistance(source, tree, { atLeast, strays, hasOwnVertices: !!room });
    if (!best || distance < best.distance) best = { tree, distance, estimate };
    if (distance <= limit * RETRY_FACTOR) break;
  }
  return best;
}

function markStrays(tree: TriangleTree): (point: Float64Array, distance: number) => void {
  const { vertices, indices, layout } = tree.mesh;
  const nearest = new NearestSurface(tree);
  return (point, distance) => {
    nearest.point.set(point);
    nearest.isNear();
    for (let corner = 0; corner < 3; corner++) {
      const at = indices[tree.triangles[nearest.nearestEntry] * 3 + corner] * layout.stride + STRAY;
      vertices[at] = Math.max(vertices[at], distance);
    }
  };
}

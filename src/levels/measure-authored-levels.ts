import { countTriangles, joinPrimitives, measureBounds, measureRadius } from './mesh/joined-mesh';
import { measureSurfaceDistance } from './mesh/surface-distance';
import { buildTriangleTree } from './mesh/triangle-tree';
import type { Primitive } from './source-model';

/**
 * The errors of authored levels, finest first, in model units: each one's surface distance from the first, and never
 * less than the error before it. A level that draws nothing is off by the first one's diameter.
 */
export function measureAuthoredLevels(levels: readonly (readonly Primitive[])[]): number[] {
  const [finest, ...coarser] = levels.map((primitives) => buildTriangleTree(joinPrimitives(primitives)));
  if (!finest) return [];
  const errors = [0];
  for (const level of coarser) {
    const atLeast = errors.at(-1)!;
    if (countTriangles(finest.mesh) === 0) errors.push(0);
    else if (countTriangles(level.mesh) > 0)
      errors.push(measureSurfaceDistance(finest, level, { atLeast, hasOwnVertices: true }));
    else errors.push(Math.max(atLeast, 2 * measureRadius(finest.mesh, measureBounds(finest.mesh))));
  }
  return errors;
}

import { joinPrimitives } from '../../levels/mesh/joined-mesh';
import { NearestSurface } from '../../levels/mesh/nearest-surface';
import { buildTriangleTree, type TriangleTree } from '../../levels/mesh/triangle-tree';
import type { Primitive } from '../../levels/source-model';

const SAMPLES = 256;

export function toTree(primitives: readonly Primitive[]): TriangleTree {
  return buildTriangleTree(joinPrimitives(primitives));
}

/** The mean distance to a level from evenly picked vertices of its source. */
export function measureMeanError(source: readonly Primitive[], level: TriangleTree): number {
  const nearest = new NearestSurface(level);
  const stride = Math.ceil(source.reduce((sum, { parts }) => sum + parts.length, 0) / SAMPLES);
  let sum = 0;
  let count = 0;
  let vertex = 0;
  for (const { attributes, parts } of source) {
    for (; vertex < parts.length; vertex += stride, count++) {
      nearest.point.set(attributes.position.array.subarray(vertex * 3, vertex * 3 + 3));
      nearest.isNear();
      sum += Math.sqrt(nearest.nearestSquared);
    }
    vertex -= parts.length;
  }
  return sum / count;
}

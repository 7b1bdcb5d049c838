import type { Primitive } from '../../levels/source-model';

export function sumTriangles(primitives: readonly Primitive[]): number {
  return primitives.reduce((sum, { indices }) => sum + indices.length / 3, 0);
}

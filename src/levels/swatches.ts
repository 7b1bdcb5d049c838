import { crossEdges } from './mesh/joined-mesh';
import type { Primitive, TextureUse } from './source-model';

/** A triangle that takes its colour from one spot of a texture. It reads the finest mipmap at any distance. */
export interface Swatch {
  /** Texture coordinates, before any transform. */
  u: number;
  v: number;
  /** Model units: the side of a square of twice its area. */
  side: number;
}

/** Of a primitive's triangles with at least `leastSide`, those within `mostSpan` in both texture coordinates. */
export function findSwatches(
  { attributes, indices }: Primitive,
  { attribute, transform }: Pick<TextureUse, 'attribute' | 'transform'>,
  mostSpan: number,
  leastSide: number,
): Swatch[] {
  const uvs = attributes[attribute]?.array;
  const swatches: Swatch[] = [];
  const face = new Float64Array(3);
  const span = mostSpan / Math.max(Math.hypot(transform[0], transform[1]), Math.hypot(transform[3], transform[4]));
  for (let at = 0; uvs && at < indices.length; at += 3) {
    const [a, b, c] = [indices[at], indices[at + 1], indices[at + 2]];
    const spanOf = (axis: number): number =>
      Math.max(Math.abs(uvs[2 * b + axis] - uvs[2 * a + axis]), Math.abs(uvs[2 * c + axis] - uvs[2 * a + axis]));
    if (spanOf(0) > span || spanOf(1) > span) continue;
    crossEdges(attributes.position.array, 3 * a, 3 * b, 3 * c, face);
    const side = Math.sqrt(Math.sqrt(face[0] ** 2 + face[1] ** 2 + face[2] ** 2));
    const meanOf = (axis: number): number => (uvs[2 * a + axis] + uvs[2 * b + axis] + uvs[2 * c + axis]) / 3;
    if (side >= leastSide) swatches.push({ u: meanOf(0), v: meanOf(1), side });
  }
  return swatches;
}

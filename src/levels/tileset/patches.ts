import { emptyBox, growBoxByPoints } from '../../core/box';
import type { Primitive } from '../source-model';

/** A patch is this many triangles in a row. The order that suits the vertex cache keeps them close together. */
export const PATCH_TRIANGLES = 256;

/** The bounds of a primitive's patches, as six numbers each. */
export function measurePatches({ attributes, indices }: Primitive): Float32Array {
  const positions = attributes.position.array;
  const length = 3 * PATCH_TRIANGLES;
  const boxes = new Float32Array(6 * Math.ceil(indices.length / length));
  const corners = new Float32Array(3 * length);
  for (let patch = 0; patch * length < indices.length; patch++) {
    let count = 0;
    for (const vertex of indices.subarray(patch * length, (patch + 1) * length))
      for (let axis = 0; axis < 3; axis++) corners[count++] = positions[3 * vertex + axis];
    boxes.set(growBoxByPoints(emptyBox(), corners.subarray(0, count)), 6 * patch);
  }
  return boxes;
}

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

const patchPositions = new Float32Array(9 * PATCH_TRIANGLES);
const patchIndices = new Uint32Array(3 * PATCH_TRIANGLES);
/** The vertices that were gathered last, by their lowest bits, and their new numbers. */
const recent = new Int32Array(256);
const numbers = new Uint32Array(recent.length);

/** A patch with only its own vertices, in arrays that the next call reuses. More triangles are left as they are. */
export function gatherPatch(positions: Float32Array, indices: Uint32Array): [Float32Array, Uint32Array] {
  if (indices.length > patchIndices.length) return [positions, indices];
  let count = 0;
  recent.fill(-1);
  for (let at = 0; at < indices.length; at++) {
    const vertex = indices[at];
    const slot = vertex % recent.length;
    if (recent[slot] !== vertex) {
      recent[slot] = vertex;
      for (let axis = 0; axis < 3; axis++) patchPositions[3 * count + axis] = positions[3 * vertex + axis];
      numbers[slot] = count++;
    }
    patchIndices[at] = numbers[slot];
  }
  return [patchPositions.subarray(0, 3 * count), patchIndices.subarray(0, indices.length)];
}

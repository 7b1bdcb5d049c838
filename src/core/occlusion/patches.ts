export const PATCH_TRIANGLES = 256;

/** A primitive's triangles in groups that lie close together. The order in which they are drawn stays as it is. */
export interface Patches {
  /** The numbers of the triangles, patch after patch. */
  readonly triangles: Uint32Array;
  /** Six numbers for each patch. */
  readonly boxes: Float32Array;
}

const patchPositions = new Float32Array(9 * PATCH_TRIANGLES);
const patchIndices = new Uint32Array(3 * PATCH_TRIANGLES);
/** The vertices that were gathered last, by their lowest bits, and their new numbers. */
const recent = new Int32Array(4 * PATCH_TRIANGLES);
const numbers = new Uint32Array(recent.length);

/** One patch as a mesh of its own, in arrays that the next call reuses. */
export function gatherPatch(
  positions: Float32Array,
  indices: Uint32Array,
  triangles: Uint32Array,
  patch: number,
): [positions: Float32Array, indices: Uint32Array] {
  let [vertexCount, indexCount] = [0, 0];
  recent.fill(-1);
  for (const triangle of triangles.subarray(patch * PATCH_TRIANGLES, (patch + 1) * PATCH_TRIANGLES)) {
    for (let corner = 0; corner < 3; corner++) {
      const vertex = indices[3 * triangle + corner];
      const slot = vertex % recent.length;
      if (recent[slot] !== vertex) {
        recent[slot] = vertex;
        for (let axis = 0; axis < 3; axis++) patchPositions[3 * vertexCount + axis] = positions[3 * vertex + axis];
        numbers[slot] = vertexCount++;
      }
      patchIndices[indexCount++] = numbers[slot];
    }
  }
  return [patchPositions.subarray(0, 3 * vertexCount), patchIndices.subarray(0, indexCount)];
}

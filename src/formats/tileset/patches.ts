import { emptyBox, growBoxByPoints } from '../../core/box';
import { sortInSpace } from '../../levels/mesh/sort-in-space';
import type { Primitive } from '../../levels/source-model';
import { gatherPatch, PATCH_TRIANGLES, type Patches } from '../../core/occlusion/patches';

export function findPatches({ attributes, indices }: Primitive): Patches {
  const positions = attributes.position.array;
  const cornerSums = new Float32Array(indices.length);
  for (let at = 0; at < indices.length; at++)
    for (let axis = 0; axis < 3; axis++) cornerSums[at - (at % 3) + axis] += positions[3 * indices[at] + axis];
  const triangles = sortInSpace(cornerSums);
  const boxes = new Float32Array(6 * Math.ceil(triangles.length / PATCH_TRIANGLES));
  for (let patch = 0; 6 * patch < boxes.length; patch++) {
    const [vertices] = gatherPatch(positions, indices, triangles, patch);
    boxes.set(growBoxByPoints(emptyBox(), vertices), 6 * patch);
  }
  return { triangles, boxes };
}

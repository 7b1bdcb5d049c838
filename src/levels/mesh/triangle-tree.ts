import { countTriangles, listCenters, type JoinedMesh } from './joined-mesh';
import { sortInSpace } from './sort-in-space';

export const LEAF_TRIANGLES = 4;

/**
 * A hierarchy of boxes over a mesh's triangles in Morton order, which takes linear time to build. Node 1 is the root,
 * node `n` has children `2n` and `2n + 1`, and a node that holds nothing has an inside-out box.
 */
export interface TriangleTree {
  mesh: JoinedMesh;
  /** Leaf `firstLeaf + n` holds the entries from `n * LEAF_TRIANGLES` on. */
  firstLeaf: number;
  /** For each entry, the number of its triangle in the mesh. */
  triangles: Uint32Array;
  /** For each entry, x, y and z of its three corners. */
  corners: Float32Array;
  /** For each node, the least and the greatest x, y and z. */
  boxes: Float32Array;
  /** From `findNeighbours`, for a tree that gets many searches. */
  neighbours?: Int32Array;
}

export function buildTriangleTree(mesh: JoinedMesh): TriangleTree {
  const { vertices, indices, layout } = mesh;
  const count = countTriangles(mesh);
  const triangles = sortInSpace(listCenters(mesh));
  const corners = new Float32Array(count * 9);
  for (let entry = 0, to = 0; entry < count; entry++) {
    for (let corner = 0; corner < 3; corner++) {
      const from = indices[triangles[entry] * 3 + corner] * layout.stride;
      corners[to++] = vertices[from];
      corners[to++] = vertices[from + 1];
      corners[to++] = vertices[from + 2];
    }
  }
  const firstLeaf = 1 << Math.ceil(Math.log2(Math.max(1, count / LEAF_TRIANGLES)));
  return { mesh, firstLeaf, triangles, corners, boxes: fitBoxes(corners, firstLeaf) };
}

function fitBoxes(corners: Float32Array, firstLeaf: number): Float32Array {
  const boxes = new Float32Array(firstLeaf * 2 * 6);
  for (let leaf = 0; leaf < firstLeaf; leaf++) {
    const end = Math.min(corners.length, (leaf + 1) * LEAF_TRIANGLES * 9);
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let most = -Infinity;
      for (let at = leaf * LEAF_TRIANGLES * 9 + axis; at < end; at += 3) {
        least = Math.min(least, corners[at]);
        most = Math.max(most, corners[at]);
      }
      boxes[(firstLeaf + leaf) * 6 + axis] = least;
      boxes[(firstLeaf + leaf) * 6 + axis + 3] = most;
    }
  }
  for (let node = firstLeaf - 1; node > 0; node--) {
    for (let axis = 0; axis < 3; axis++) {
      const left = node * 12 + axis;
      boxes[node * 6 + axis] = Math.min(boxes[left], boxes[left + 6]);
      boxes[node * 6 + axis + 3] = Math.max(boxes[left + 3], boxes[left + 9]);
    }
  }
  return boxes;
}

import { countVertices } from './joined-mesh';
import type { TriangleTree } from './triangle-tree';

/** Keeps the work linear at the hub of a fan. */
const MOST_EDGES_TRIED = 16;

/** For each corner of each entry, the entry across the edge that starts there; -1 at a border or a seam. */
export function findNeighbours({ mesh, triangles }: TriangleTree): Int32Array {
  const { indices } = mesh;
  const neighbours = new Int32Array(indices.length).fill(-1);
  // Each vertex has a list of the edges from it that have no twin yet.
  const firstEdge = new Int32Array(countVertices(mesh)).fill(-1);
  const nextEdge = new Int32Array(indices.length);
  const ends = new Uint32Array(indices.length);
  for (let entry = 0, edge = 0; entry < triangles.length; entry++) {
    const first = triangles[entry] * 3;
    for (let corner = 0; corner < 3; corner++, edge++) {
      const start = indices[first + corner];
      const end = indices[corner < 2 ? first + corner + 1 : first];
      let twin = firstEdge[end];
      for (let tried = 0; twin >= 0 && ends[twin] !== start; tried++)
        twin = tried < MOST_EDGES_TRIED ? nextEdge[twin] : -1;
      if (twin >= 0) {
        neighbours[twin] = entry;
        neighbours[edge] = (twin / 3) | 0;
      } else {
        ends[edge] = end;
        nextEdge[edge] = firstEdge[start];
        firstEdge[start] = edge;
      }
    }
  }
  return neighbours;
}

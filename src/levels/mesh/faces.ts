import { countTriangles, crossEdges, type JoinedMesh } from './joined-mesh';

export interface Faces {
  /** For each triangle, its unit normal; zeros when it has no area. */
  normals: Float32Array;
  areas: Float32Array;
  totalArea: number;
}

export function measureFaces(mesh: JoinedMesh): Faces {
  const { vertices, indices } = mesh;
  const { stride } = mesh.layout;
  const normals = new Float32Array(indices.length);
  const areas = new Float32Array(countTriangles(mesh));
  const face = new Float64Array(3);
  let totalArea = 0;
  for (let triangle = 0, at = 0; at < indices.length; triangle++, at += 3) {
    crossEdges(vertices, indices[at] * stride, indices[at + 1] * stride, indices[at + 2] * stride, face);
    const length = Math.sqrt(face[0] * face[0] + face[1] * face[1] + face[2] * face[2]);
    if (length > 0) for (let axis = 0; axis < 3; axis++) normals[at + axis] = face[axis] / length;
    totalArea += areas[triangle] = length / 2;
  }
  return { normals, areas, totalArea };
}

/** The next place in a list of indices that is in the same triangle. */
export function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

import { measureFaces } from './faces';
import { MATERIAL, PART, SURFACE, type JoinedMesh } from './joined-mesh';
import { findPieces } from './pieces';
import { findPoints } from './weld';

/** Sets each vertex's `SURFACE`. */
export function rankSurfaces(mesh: JoinedMesh): void {
  const { vertices, indices, layout } = mesh;
  const { stride } = layout;
  const pieces = findPieces(mesh, findPoints(mesh));
  const surfaces = new Map<string, { area: number; rank: number }>();
  const ofVertex = new Array<{ area: number; rank: number }>(pieces.length);
  for (let vertex = 0, at = 0; vertex < pieces.length; vertex++, at += stride) {
    const isAsLast =
      pieces[vertex] === pieces[vertex - 1] &&
      vertices[at + MATERIAL] === vertices[at + MATERIAL - stride] &&
      vertices[at + PART] === vertices[at + PART - stride];
    if (isAsLast) ofVertex[vertex] = ofVertex[vertex - 1];
    else {
      const key = `${pieces[vertex]} ${vertices[at + MATERIAL]} ${vertices[at + PART]}`;
      if (!surfaces.has(key)) surfaces.set(key, { area: 0, rank: 0 });
      ofVertex[vertex] = surfaces.get(key)!;
    }
  }
  measureFaces(mesh).areas.forEach((area, triangle) => (ofVertex[indices[triangle * 3]].area += area));
  [...surfaces.values()].sort((a, b) => b.area - a.area).forEach((surface, rank) => (surface.rank = rank));
  ofVertex.forEach(({ rank }, vertex) => (vertices[vertex * stride + SURFACE] = rank));
}

export function surfaceOf({ vertices, indices, layout }: JoinedMesh, triangle: number): number {
  return vertices[indices[triangle * 3] * layout.stride + SURFACE];
}

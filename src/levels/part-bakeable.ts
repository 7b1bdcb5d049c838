import { CUT_DEPTH, extractMesh, MATERIAL, type JoinedMesh } from './mesh/joined-mesh';
import { findPieces } from './mesh/pieces';
import { findPoints } from './mesh/weld';
import type { SourceMaterial } from './source-model';

/** A bake is opaque or cut out, so it can take blended leaves but not a tinted pane. */
const LEAST_OPACITY = 0.9;

/**
 * Parts a region's mesh into what a bake may replace, and the rest: materials that it cannot show, and pieces that go
 * on in a neighbouring region, whose border must stay watertight.
 */
export function partBakeable(
  mesh: JoinedMesh,
  materials: readonly SourceMaterial[],
  depth: number,
): Record<'bakeable' | 'rest', JoinedMesh> {
  const { vertices, indices, layout } = mesh;
  const isCut = depth > 0 ? findCutPieces(mesh, depth) : null;
  const canBake = materials.map(({ bakeable, blended, opacity }) => bakeable && (!blended || opacity >= LEAST_OPACITY));
  const isBakeable = (vertex: number): boolean =>
    !isCut?.[vertex] && canBake[vertices[vertex * layout.stride + MATERIAL]];
  const rest = indices.filter((vertex) => !isBakeable(vertex));
  return {
    bakeable: rest.length > 0 ? extractMesh(mesh, indices.filter(isBakeable)) : mesh,
    rest: extractMesh(mesh, rest),
  };
}

/** For each vertex, 1 when a split made above `depth` runs through its piece. */
function findCutPieces(mesh: JoinedMesh, depth: number): Uint32Array {
  const pieces = findPieces(mesh, findPoints(mesh));
  const isCut = new Uint8Array(pieces.length);
  pieces.forEach((piece, vertex) => {
    if (mesh.vertices[vertex * mesh.layout.stride + CUT_DEPTH] < depth) isCut[piece] = 1;
  });
  return pieces.map((piece) => isCut[piece]);
}

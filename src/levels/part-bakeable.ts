import { measureFaces } from './mesh/faces';
import { extractMesh, findCuts, MATERIAL, type JoinedMesh } from './mesh/joined-mesh';
import { findPieces } from './mesh/pieces';
import { findPoints } from './mesh/weld';
import { isTinted, type SourceMaterial } from './source-model';

/** A bake is opaque or cut out. It takes in tinted panes only when they are several draws and little of the surface. */
const LEAST_TINTED_DRAWS = 2;
const MOST_TINTED_SHARE = 0.15;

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
  const isCut = findCutPieces(mesh, depth);
  const takesTinted =
    materials.filter(isTinted).length >= LEAST_TINTED_DRAWS && measureTintedShare(mesh, materials) <= MOST_TINTED_SHARE;
  const canBake = materials.map((material) => material.bakeable && (takesTinted || !isTinted(material)));
  const isBakeable = (vertex: number): boolean =>
    !isCut[vertex] && canBake[vertices[vertex * layout.stride + MATERIAL]];
  const rest = indices.filter((vertex) => !isBakeable(vertex));
  return {
    bakeable: rest.length > 0 ? extractMesh(mesh, indices.filter(isBakeable)) : mesh,
    rest: extractMesh(mesh, rest),
  };
}

function measureTintedShare(mesh: JoinedMesh, materials: readonly SourceMaterial[]): number {
  const { vertices, indices, layout } = mesh;
  const { areas, totalArea } = measureFaces(mesh);
  const materialOf = (triangle: number): SourceMaterial =>
    materials[vertices[indices[triangle * 3] * layout.stride + MATERIAL]];
  return areas.reduce((sum, area, triangle) => sum + (isTinted(materialOf(triangle)) ? area : 0), 0) / totalArea;
}

/** For each vertex, 1 when a split made above `depth` runs through its piece. */
function findCutPieces(mesh: JoinedMesh, depth: number): Uint32Array {
  const cuts = findCuts(mesh, depth);
  if (!cuts.includes(1)) return new Uint32Array(cuts.length);
  const pieces = findPieces(mesh, findPoints(mesh));
  const isCut = new Uint8Array(pieces.length);
  pieces.forEach((piece, vertex) => {
    if (cuts[vertex]) isCut[piece] = 1;
  });
  return pieces.map((piece) => isCut[piece]);
}

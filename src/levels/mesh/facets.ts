import type { SourceMaterial } from '../source-model';
import { MATERIAL, type JoinedMesh } from './joined-mesh';
import { weld } from './weld';

/** Up to this roughness, a normal that turns across a face catches highlights that the flat face never would. */
const POLISHED_ROUGHNESS = 0.2;
/** Of a material's triangles. */
const LEAST_FLAT_SHARE = 0.9;
const FLAT_TURN = 0.01;

/** The numbers of the polished materials whose triangles each have one normal. */
export function findPolishedFacets(
  { vertices, indices, layout }: JoinedMesh,
  materials: readonly SourceMaterial[],
): Set<number> {
  const normal = layout.slots.get('normal')?.offset;
  if (normal === undefined) return new Set();
  const margins = new Map<number, number>();
  for (let at = 0; at < indices.length; at += 3) {
    const material = vertices[indices[at] * layout.stride + MATERIAL];
    const { shading, roughness, flatShading } = materials[material];
    if (shading !== 'standard' || flatShading || roughness > POLISHED_ROUGHNESS) continue;
    const [a, b, c] = [0, 1, 2].map((corner) => indices[at + corner] * layout.stride + normal);
    const turnOf = (axis: number): number =>
      Math.abs(vertices[a + axis] - vertices[b + axis]) + Math.abs(vertices[a + axis] - vertices[c + axis]);
    const isFlat = turnOf(0) + turnOf(1) + turnOf(2) < FLAT_TURN;
    margins.set(material, (margins.get(material) ?? 0) + Number(isFlat) - LEAST_FLAT_SHARE);
  }
  return new Set([...margins].filter(([, margin]) => margin > 0).map(([material]) => material));
}

/** Gives each triangle of these materials the mean of its normals. */
export function restoreFacets(mesh: JoinedMesh, materials: ReadonlySet<number>): JoinedMesh {
  if (materials.size === 0) return mesh;
  const { layout } = mesh;
  const { stride } = layout;
  const normal = layout.slots.get('normal')!.offset;
  const vertices = new Float32Array(mesh.indices.length * stride);
  mesh.indices.forEach((vertex, at) =>
    vertices.set(mesh.vertices.subarray(vertex * stride, (vertex + 1) * stride), at * stride),
  );
  for (let at = 0; at < vertices.length; at += 3 * stride) {
    if (!materials.has(vertices[at + MATERIAL])) continue;
    const sum = [0, 1, 2]
      .map((axis) => at + normal + axis)
      .map((item) => vertices[item] + vertices[item + stride] + vertices[item + 2 * stride]);
    const mean = sum.map((value) => value / (Math.hypot(...sum) || 1));
    for (let corner = 0; corner < 3; corner++) vertices.set(mean, at + corner * stride + normal);
  }
  return weld({ layout, vertices, indices: Uint32Array.from(mesh.indices.keys()) });
}

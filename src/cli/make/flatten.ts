import { BufferGeometry, Matrix4 } from 'three';
import { runToEnd } from '../../core/sliced-jobs';
import { mergeMeshes, type MeshRange } from '../../levels/merge-meshes';
import type { Vector } from '../../levels/picture/view';
import type { Primitive } from '../../levels/source-model';
import type { Placement, Shape } from '../read/input';
import { listSlots, nameUv, texCoordOf, type Material } from '../read/material';
import type { Palette } from './palette';

/** Joins placed meshes into the builder's primitives, relative to `origin`. */
export function flatten(placements: readonly Placement[], origin: Vector, palette: Palette): Primitive[] {
  const fromOrigin = new Matrix4().makeTranslation(-origin[0], -origin[1], -origin[2]);
  const ranges = placements.flatMap(({ shapes, matrix, part }) => {
    const moved = matrix.clone().premultiply(fromOrigin);
    return shapes
      .filter(({ count }) => count > 0)
      .map((shape): MeshRange => {
        const geometry = keepUsedAttributes(shape);
        const material = palette.numberOf(shape.material, geometry.attributes);
        return { ...shape, geometry, matrix: moved, material, part };
      });
  });
  const primitives = runToEnd(mergeMeshes(ranges));
  for (const primitive of primitives) mend(primitive, palette.materials[primitive.material]);
  return primitives;
}

/** Unused texture coordinates would only add seams and bytes. */
function keepUsedAttributes({ geometry, material }: Shape): BufferGeometry {
  const names = ['position', 'normal', 'color', ...listUvNames(material)];
  const isDirected = material.normalTexture ?? material.extensions;
  if (isDirected && geometry.hasAttribute('normal')) names.push('tangent');
  const kept = new BufferGeometry().setIndex(geometry.index);
  for (const name of names) if (geometry.hasAttribute(name)) kept.setAttribute(name, geometry.getAttribute(name));
  return kept;
}

/** glTF wants no gap in their numbers. */
function listUvNames(material: Material): string[] {
  const length = Math.max(-1, ...[...listSlots(material).values()].map(texCoordOf)) + 1;
  if (length > 4) throw new Error(`a material uses ${length} sets of texture coordinates, and the limit is 4`);
  return Array.from({ length }, (_, texCoord) => nameUv(texCoord));
}

/** Exporters leave NaN in the normals and coordinates of triangles that have no area. */
function mend({ attributes, parts }: Primitive, material: Material): void {
  for (const name of listUvNames(material))
    attributes[name] ??= { array: new Float32Array(parts.length * 2), itemSize: 2 };
  for (const [name, { array }] of Object.entries(attributes)) {
    if (name === 'position') continue;
    for (let at = 0; at < array.length; at++) if (!Number.isFinite(array[at])) array[at] = 0;
    if (name === 'color') for (let at = 0; at < array.length; at++) array[at] = Math.min(1, Math.max(0, array[at]));
  }
}

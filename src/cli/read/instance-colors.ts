import { BufferAttribute, BufferGeometry, Color } from 'three';
import { countShapeTriangles, MOST_TRIANGLES, type Shape } from './input';

/** Up to this many colours become materials, whose copies can still be stored once. Each is a draw. */
const MOST_TINTED_MATERIALS = 32;

/** For each instance, the shapes in its colour. */
export function tintInstances(shapes: Shape[], colors: BufferAttribute): Shape[][] {
  const tints = Array.from({ length: colors.count }, (_, copy) => new Color().fromBufferAttribute(colors, copy));
  const keys = tints.map((tint) => tint.toArray().join());
  const hasFew = new Set(keys).size <= MOST_TINTED_MATERIALS;
  if (!hasFew && countShapeTriangles(shapes) * colors.count > MOST_TRIANGLES) {
    throw new Error(
      `its instances have over ${MOST_TINTED_MATERIALS} colours, so each is stored, and they pass the limit of ${MOST_TRIANGLES} triangles a file. Use fewer colours, or split it into files`,
    );
  }
  const byKey = new Map<string, Shape[]>();
  return keys.map((key, copy) => {
    if (!byKey.has(key))
      byKey.set(
        key,
        shapes.map((shape) => (hasFew ? tintMaterial : tintVertices)(shape, tints[copy])),
      );
    return byKey.get(key)!;
  });
}

function tintMaterial(shape: Shape, tint: Color): Shape {
  const { baseColorFactor = [1, 1, 1, 1], ...others } = shape.material.pbrMetallicRoughness ?? {};
  const tinted = baseColorFactor.map((value, channel) => value * (tint.toArray()[channel] ?? 1));
  return { ...shape, material: { ...shape.material, pbrMetallicRoughness: { ...others, baseColorFactor: tinted } } };
}

function tintVertices(shape: Shape, tint: Color): Shape {
  const { index, attributes } = shape.geometry;
  const [own, channels] = [attributes.color, [...tint.toArray(), 1]];
  const itemSize = own?.itemSize ?? 3;
  const array = new Float32Array(attributes.position.count * itemSize).map(
    (_, at) => channels[at % itemSize] * (own?.getComponent(Math.floor(at / itemSize), at % itemSize) ?? 1),
  );
  const tinted = { ...attributes, color: new BufferAttribute(array, itemSize) };
  return { ...shape, geometry: Object.assign(new BufferGeometry().setIndex(index), { attributes: tinted }) };
}

import type { SourceModel } from './source-model';

/** Throws an error that says what is wrong with the model, and where. */
export function checkModel({ primitives, materials }: SourceModel): void {
  for (const { material, attributes, indices, parts } of primitives) {
    const positions = attributes.position.array;
    const vertexCount = positions.length / 3;
    if (!materials[material])
      throw new Error(`A primitive uses material ${material}, but the model has ${materials.length}.`);
    if (indices.length % 3 !== 0)
      throw new Error(`A primitive has ${indices.length} indices, which is not three for each triangle.`);
    for (const [name, { array, itemSize }] of Object.entries({ ...attributes, parts: { array: parts, itemSize: 1 } })) {
      if (array.length === vertexCount * itemSize) continue;
      throw new Error(
        `"${name}" has ${array.length / itemSize} items for ${vertexCount} vertices. Give it one for each.`,
      );
    }
    for (let at = 0; at < positions.length; at++) {
      if (Number.isFinite(positions[at])) continue;
      throw new Error(
        `Mesh ${parts[Math.floor(at / 3)]} has a position that is NaN or infinite. Mend its geometry or its transform.`,
      );
    }
    for (let at = 0; at < indices.length; at++) {
      if (indices[at] < vertexCount) continue;
      throw new Error(`Index ${indices[at]} is out of range for ${vertexCount} vertices. Mend the geometry's index.`);
    }
  }
}

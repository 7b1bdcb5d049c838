/** Writes small glTF files by hand, in Node and in the browser. */
export class SmallGltf {
  readonly json: any = {
    asset: { version: '2.0' },
    accessors: [],
    bufferViews: [],
    buffers: [],
    meshes: [],
    materials: [],
  };

  addView({ buffer, byteLength }: ArrayBufferView): number {
    const index = this.json.buffers.push({ uri: toDataUri(new Uint8Array(buffer)), byteLength }) - 1;
    return this.json.bufferViews.push({ buffer: index, byteLength }) - 1;
  }

  addFloats(values: number[], itemSize = 3): number {
    const range = (pick: typeof Math.min) =>
      Array.from({ length: itemSize }, (_, item) => pick(...values.filter((_, at) => at % itemSize === item)));
    const type = ['SCALAR', 'VEC2', 'VEC3', 'VEC4'][itemSize - 1];
    const accessor = {
      componentType: 5126,
      type,
      count: values.length / itemSize,
      min: range(Math.min),
      max: range(Math.max),
    };
    return this.json.accessors.push({ ...accessor, bufferView: this.addView(new Float32Array(values)) }) - 1;
  }

  /** A row of squares of side 2 that face +z, with the whole texture across it. Returns the mesh. */
  addSquares(material: object, { count = 1, z = 0, attributes = {}, extensions = {} } = {}): number {
    const corners = Array.from({ length: count }, (_, at) =>
      [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 0],
        [1, 1],
        [0, 1],
      ].map(([x, y]) => [x + at, y]),
    ).flat();
    const POSITION = this.addFloats(corners.flatMap(([x, y]) => [2 * x - count, 2 * y - 1, z]));
    const TEXCOORD_0 = this.addFloats(
      corners.flatMap(([x, y]) => [x / count, 1 - y]),
      2,
    );
    const primitive = {
      attributes: { POSITION, TEXCOORD_0, ...attributes },
      material: this.json.materials.push(material) - 1,
      extensions,
    };
    return this.json.meshes.push({ primitives: [primitive] }) - 1;
  }

  addTexture(image: Uint8Array): { index: number } {
    const source = (this.json.images ??= []).push({ uri: toDataUri(image) }) - 1;
    return { index: (this.json.textures ??= []).push({ source }) - 1 };
  }

  /** The nodes that are no other's children make the scene. */
  finish(nodes: any[], fields: object = {}): string {
    const children = new Set(
      nodes.flatMap((node) => [...(node.children ?? []), ...(node.extensions?.MSFT_lod?.ids ?? [])]),
    );
    const json = {
      ...this.json,
      nodes,
      scenes: [{ nodes: [...nodes.keys()].filter((at) => !children.has(at)) }],
      ...fields,
    };
    const extensionsUsed = [
      ...new Set(JSON.stringify(json).match(/(?<=")(KHR|EXT|MSFT|CESIUM|ACME)_(?!screencov)\w+/g)),
    ];
    return JSON.stringify({ ...json, extensionsUsed });
  }
}

export function paint(...color: number[]): object {
  return { pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0 } };
}

function toDataUri(bytes: Uint8Array): string {
  return `data:application/octet-stream;base64,${btoa(String.fromCharCode(...bytes))}`;
}

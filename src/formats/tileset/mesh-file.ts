import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { Attribute, Attributes, Primitive } from '../../levels/source-model';
import { openGlb, type ByteRange } from '../glb';

/** three's name for each glTF attribute that a tile may have, beside `_PART`. */
export const ATTRIBUTE_NAMES: Record<string, string> = {
  POSITION: 'position',
  NORMAL: 'normal',
  TANGENT: 'tangent',
  COLOR_0: 'color',
  TEXCOORD_0: 'uv',
  TEXCOORD_1: 'uv1',
  TEXCOORD_2: 'uv2',
  TEXCOORD_3: 'uv3',
};

export const ACCESSOR_TYPES = ['SCALAR', 'VEC2', 'VEC3', 'VEC4'];
export const COMPONENT_TYPES = { int8: 5120, int16: 5122, uint16: 5123, uint32: 5125, float32: 5126 };

/** As much of a tile's glTF as it takes to find its triangles and images. */
export interface MeshFileJson {
  meshes: { primitives: { attributes: Record<string, number>; indices: number; material: number }[] }[];
  accessors: { bufferView: number; componentType: number; type: string; count: number }[];
  bufferViews: (ByteRange & { extensions?: { EXT_meshopt_compression: MeshoptView } })[];
  /** Two materials with one key are the same, images included, in whichever tiles they are. */
  materials: { extras: { key: string } }[];
  images?: { uri?: string; bufferView?: number; mimeType?: string }[];
}

interface MeshoptView extends ByteRange {
  byteStride: number;
  count: number;
  mode: string;
  filter?: string;
}

export interface MeshFile {
  /** One for each of the file's materials, relative to the region's origin. */
  primitives: Primitive[];
  json: MeshFileJson;
  /** The bytes of each image, or null for one that has a `uri`. */
  images: (Uint8Array | null)[];
}

/** Reads a level's `mesh` without a glTF loader, as a worker can. */
export async function decodeMesh(file: Uint8Array): Promise<MeshFile> {
  await MeshoptDecoder.ready;
  const { json, slice } = openGlb<MeshFileJson>(file);
  const decode = (accessor: number): ArrayBuffer => {
    const view = json.bufferViews[json.accessors[accessor].bufferView].extensions!.EXT_meshopt_compression;
    const target = new Uint8Array(view.count * view.byteStride);
    MeshoptDecoder.decodeGltfBuffer(target, view.count, view.byteStride, slice(view), view.mode, view.filter);
    return target.buffer;
  };
  const readAttribute = (accessor: number): Attribute => {
    const { componentType, type } = json.accessors[accessor];
    const itemSize = ACCESSOR_TYPES.indexOf(type) + 1;
    const buffer = decode(accessor);
    if (componentType === COMPONENT_TYPES.float32) return { array: new Float32Array(buffer), itemSize };
    const stored = componentType === COMPONENT_TYPES.int8 ? new Int8Array(buffer) : new Int16Array(buffer);
    return { array: unpackDirections(stored, itemSize), itemSize };
  };
  const primitives = json.meshes[0].primitives.map((primitive): Primitive => {
    const { _PART, ...semantics } = primitive.attributes;
    const attributes = {} as Attributes;
    for (const semantic in semantics) attributes[ATTRIBUTE_NAMES[semantic]] = readAttribute(semantics[semantic]);
    const indices = decode(primitive.indices);
    const isShort = json.accessors[primitive.indices].componentType === COMPONENT_TYPES.uint16;
    return {
      material: primitive.material,
      attributes,
      indices: isShort ? new Uint32Array(new Uint16Array(indices)) : new Uint32Array(indices),
      parts: new Uint32Array(readAttribute(_PART).array),
    };
  });
  const images = (json.images ?? []).map(({ uri, bufferView }) => (uri ? null : slice(json.bufferViews[bufferView!])));
  return { primitives, json, images };
}

/** Normals and tangents are stored as four normalized integers each. */
function unpackDirections(stored: Int8Array | Int16Array, itemSize: number): Float32Array {
  const scale = 1 / (2 ** (stored.BYTES_PER_ELEMENT * 8 - 1) - 1);
  const array = new Float32Array((stored.length / 4) * itemSize);
  for (let from = 0, to = 0; from < stored.length; from += 4) {
    for (let item = 0; item < itemSize; item++) array[to++] = stored[from + item] * scale;
  }
  return array;
}

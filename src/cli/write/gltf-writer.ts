import { MeshoptEncoder } from 'meshoptimizer/encoder';
import type { Vector } from '../../levels/picture/view';
import type { Attribute, Primitive } from '../../levels/source-model';
import { GlbWriter } from '../../formats/glb';
import { ACCESSOR_TYPES, ATTRIBUTE_NAMES, COMPONENT_TYPES } from '../../formats/tileset/mesh-file';
import { fitExponent } from '../make/grid';

const VERTEX_BUFFER = 34962;
const INDEX_BUFFER = 34963;
/** An eighth of a texel of a 4,096 px image. */
const UV_EXPONENT = -15;
/** Linear colours need 12 bits to tell the darkest 8-bit sRGB values apart. */
const COLOR_EXPONENT = -12;
const MESHOPT = 'EXT_meshopt_compression';
/** A viewer that lacks one of these cannot draw the file. */
const REQUIRED = [MESHOPT, 'KHR_mesh_quantization', 'EXT_texture_webp', 'KHR_texture_basisu', 'KHR_texture_transform'];

export interface Precision {
  /** Positions lie on a grid whose step is 2 to this power. */
  gridExponent: number;
  normalBits: number;
}

/** Writes one mesh as a meshopt-compressed GLB. Unlike a general writer, it can keep neighbours on one grid. */
export class GltfWriter {
  /** Of the vertices and indices as the kit holds them. */
  decodedBytes = 0;
  readonly lists = {
    materials: [] as object[],
    textures: [] as object[],
    images: [] as object[],
    samplers: [] as object[],
  };
  private readonly glb = new GlbWriter();
  private readonly bufferViews: object[] = [];
  private readonly accessors: object[] = [];
  private readonly primitives: object[] = [];
  private fallbackBytes = 0;

  constructor(private readonly precision: Precision) {}

  /** Returns the number of a buffer view that holds the bytes as they are. */
  addBytes(bytes: Uint8Array): number {
    return this.bufferViews.push({ buffer: 0, ...this.glb.add(bytes) }) - 1;
  }

  addPrimitive({ attributes, indices, parts }: Primitive, material: object): void {
    const accessors: Record<string, number> = {};
    for (const [semantic, name] of Object.entries(ATTRIBUTE_NAMES)) {
      if (attributes[name]) accessors[semantic] = this.addAttribute(name, attributes[name]);
    }
    accessors._PART = this.addAttribute('part', { array: new Float32Array(parts), itemSize: 1 });
    const stored = parts.length < 0xffff ? new Uint16Array(indices) : indices;
    const componentType = parts.length < 0xffff ? COMPONENT_TYPES.uint16 : COMPONENT_TYPES.uint32;
    const bufferView = this.compress(stored, indices.length, 'TRIANGLES');
    this.decodedBytes += indices.byteLength;
    this.primitives.push({
      attributes: accessors,
      indices: this.accessors.push({ bufferView, componentType, count: indices.length, type: 'SCALAR' }) - 1,
      material: this.lists.materials.push(material) - 1,
    });
  }

  finish(origin: Vector): Uint8Array {
    const { bufferViews, accessors, primitives } = this;
    const lists = Object.fromEntries(Object.entries(this.lists).filter(([, list]) => list.length > 0));
    const extensionsUsed = [...new Set([MESHOPT, 'KHR_mesh_quantization', ...listExtensions(lists)])];
    return this.glb.finish({
      asset: { version: '2.0', generator: 'r3f-lod' },
      extensionsUsed,
      extensionsRequired: extensionsUsed.filter((name) => REQUIRED.includes(name)),
      scene: 0,
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0, translation: origin.some(Boolean) ? origin : undefined }],
      meshes: [{ primitives }],
      ...lists,
      accessors,
      bufferViews,
      buffers: [
        { byteLength: this.glb.byteLength },
        { byteLength: this.fallbackBytes, extensions: { [MESHOPT]: { fallback: true } } },
      ],
    });
  }

  private addAttribute(name: string, attribute: Attribute): number {
    const { array, itemSize } = attribute;
    const count = array.length / itemSize;
    const { gridExponent, normalBits } = this.precision;
    const exponents: Record<string, number> = { position: gridExponent, color: COLOR_EXPONENT, part: 0 };
    const stored =
      name === 'normal' || name === 'tangent'
        ? this.addDirections(attribute, normalBits)
        : this.addFloats(attribute, exponents[name] ?? UV_EXPONENT, name === 'position');
    this.decodedBytes += array.byteLength;
    return this.accessors.push({ ...stored, count, type: ACCESSOR_TYPES[itemSize - 1] }) - 1;
  }

  /** Each is a 24-bit whole number under an 8-bit exponent, as meshopt's exponential filter reads it. */
  private addFloats({ array, itemSize }: Attribute, wantedExponent: number, withRange: boolean): object {
    const min = new Array<number>(itemSize).fill(Infinity);
    const max = new Array<number>(itemSize).fill(-Infinity);
    for (let item = 0; item < itemSize; item++) {
      for (let at = item; at < array.length; at += itemSize) {
        if (array[at] < min[item]) min[item] = array[at];
        if (array[at] > max[item]) max[item] = array[at];
      }
    }
    // Half, so that the bit that the grid leaves spare is used before the grid is given up.
    const exponent = fitExponent(wantedExponent, 0.51 * Math.max(...max, ...min.map(Math.abs)));
    const perStep = 2 ** -exponent;
    const words = new Int32Array(array.length);
    for (let at = 0; at < array.length; at++)
      words[at] = (exponent << 24) | (Math.round(array[at] * perStep) & 0xffffff);
    const snap = (value: number): number => Math.round(value * perStep) / perStep;
    return {
      bufferView: this.compress(words, array.length / itemSize, 'ATTRIBUTES', 'EXPONENTIAL'),
      componentType: COMPONENT_TYPES.float32,
      ...(withRange && { min: min.map(snap), max: max.map(snap) }),
    };
  }

  private addDirections({ array, itemSize }: Attribute, bits: number): object {
    const count = array.length / itemSize;
    const padded = new Float32Array(count * 4);
    for (let vertex = 0; vertex < count; vertex++) {
      for (let item = 0; item < 3; item++) padded[vertex * 4 + item] = array[vertex * itemSize + item];
      if (itemSize === 4) padded[vertex * 4 + 3] = array[vertex * 4 + 3] < 0 ? -1 : 1;
    }
    const filtered = MeshoptEncoder.encodeFilterOct(padded, count, bits > 8 ? 8 : 4, bits);
    return {
      bufferView: this.compress(filtered, count, 'ATTRIBUTES', 'OCTAHEDRAL'),
      componentType: bits > 8 ? COMPONENT_TYPES.int16 : COMPONENT_TYPES.int8,
      normalized: true,
    };
  }

  private compress(
    { buffer, byteOffset, byteLength }: ArrayBufferView,
    count: number,
    mode: string,
    filter?: string,
  ): number {
    const byteStride = byteLength / count;
    const encoded = MeshoptEncoder.encodeGltfBuffer(
      new Uint8Array(buffer, byteOffset, byteLength),
      count,
      byteStride,
      mode,
    );
    const view = {
      buffer: 1,
      byteOffset: this.fallbackBytes,
      byteLength,
      ...(mode === 'ATTRIBUTES' ? { byteStride, target: VERTEX_BUFFER } : { target: INDEX_BUFFER }),
      extensions: { [MESHOPT]: { buffer: 0, ...this.glb.add(encoded), byteStride, count, mode, filter } },
    };
    this.fallbackBytes += Math.ceil(byteLength / 4) * 4;
    return this.bufferViews.push(view) - 1;
  }
}

function listExtensions(json: unknown): string[] {
  if (typeof json !== 'object' || json === null) return [];
  const own = Object.keys((json as { extensions?: object }).extensions ?? {});
  return [...own, ...Object.values(json).flatMap(listExtensions)];
}

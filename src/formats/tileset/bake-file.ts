import type { Bake, BakedMaps, FullMaps } from '../../levels/bake';
import type { Attributes } from '../../levels/source-model';
import { GlbWriter, openGlb, type ByteRange } from '../glb';

const MAP_NAMES = ['color', 'normal', 'surface', 'emissive'] as const;
type MapName = (typeof MAP_NAMES)[number];

/** Turns a WebP image into RGBA bytes. Each is opaque, so a canvas can do it without loss. */
export type DecodeImage = (webp: Uint8Array) => Promise<Uint8Array | Uint8ClampedArray>;
/** Turns RGB bytes into a WebP image. */
export type EncodeImage = (rgb: Uint8Array, width: number, height: number, exact: boolean) => Promise<Uint8Array>;

/** Alpha is a grey image of its own, or a byte when it is the same all over. */
interface StoredMap {
  rgb: ByteRange;
  alpha: ByteRange | number;
}

interface Header {
  /** The bake without its arrays. */
  bake: Bake;
  maps: Partial<Record<MapName, StoredMap>>;
  shell?: { indices: ByteRange; attributes: Record<string, ByteRange & { itemSize: number }> };
}

export async function encodeBake(bake: Bake, encodeImage: EncodeImage): Promise<Uint8Array> {
  const writer = new GlbWriter();
  const add = ({ buffer, byteOffset, byteLength }: ArrayBufferView): ByteRange =>
    writer.add(new Uint8Array(buffer, byteOffset, byteLength));
  const { width, height, shading, emissiveScale } = bake.maps;
  const plain = { ...bake, attributes: undefined, indices: undefined, maps: { width, height, shading, emissiveScale } };
  const header: Header = { bake: plain as unknown as Bake, maps: {} };
  for (const name of MAP_NAMES) {
    const rgba = bake.maps[name];
    if (!rgba) continue;
    const alphas = pickChannels(rgba, [3, 3, 3]);
    header.maps[name] = {
      // A surface that is the same all over must stay so, as it then takes no texture. Emission may be scaled far up.
      rgb: add(
        await encodeImage(pickChannels(rgba, [0, 1, 2]), width, height, name === 'surface' || name === 'emissive'),
      ),
      alpha: alphas.every((alpha) => alpha === rgba[3]) ? rgba[3] : add(await encodeImage(alphas, width, height, true)),
    };
  }
  if (bake.kind === 'proxy') {
    const attributes = Object.entries(bake.attributes).map(([name, { array, itemSize }]) => [
      name,
      { ...add(array), itemSize },
    ]);
    header.shell = { indices: add(bake.indices), attributes: Object.fromEntries(attributes) };
  }
  return writer.finish(header);
}

export async function decodeBake(file: Uint8Array, decodeImage: DecodeImage): Promise<Bake> {
  const { json, slice } = openGlb<Header>(file);
  const maps: BakedMaps = { ...json.bake.maps, normal: null, emissive: null };
  for (const name of MAP_NAMES) {
    const stored = json.maps[name];
    if (!stored) continue;
    const rgba = new Uint8Array(await decodeImage(slice(stored.rgb)));
    const alphas = typeof stored.alpha === 'number' ? null : await decodeImage(slice(stored.alpha));
    for (let at = 0; at < rgba.length; at += 4) rgba[at + 3] = alphas ? alphas[at] : (stored.alpha as number);
    maps[name] = rgba;
  }
  if (json.bake.kind === 'impostor') return { ...json.bake, maps: maps as FullMaps };
  const copy = (range: ByteRange): ArrayBuffer => new Uint8Array(slice(range)).buffer;
  const attributes = {} as Attributes;
  for (const [name, range] of Object.entries(json.shell!.attributes)) {
    attributes[name] = { array: new Float32Array(copy(range)), itemSize: range.itemSize };
  }
  return { ...json.bake, maps, attributes, indices: new Uint32Array(copy(json.shell!.indices)) };
}

function pickChannels(rgba: Uint8Array, [first, second, third]: number[]): Uint8Array {
  const rgb = new Uint8Array((rgba.length / 4) * 3);
  for (let from = 0, to = 0; from < rgba.length; from += 4, to += 3) {
    rgb[to] = rgba[from + first];
    rgb[to + 1] = rgba[from + second];
    rgb[to + 2] = rgba[from + third];
  }
  return rgb;
}

import { Vector2, Vector3 } from 'three';
import { getMipmaps, sampleTexture } from '../../levels/picture/mipmaps';
import type { Primitive, SourceTexture } from '../../levels/source-model';
import { findSwatches, type Swatch } from '../../levels/swatches';
import { uvMatrixOf } from '../make/palette';
import type { Image } from '../read/image';
import { listSlots, nameUv, texCoordOf, type Material, type TextureSlot } from '../read/material';

/** How much of an image a level needs. */
export interface Fit {
  /** How often it is halved. */
  mipmap: number;
  /** Of the halved image. */
  full: { width: number; height: number };
  /** Texels of the halved image. */
  crop: { left: number; top: number; width: number; height: number };
  isCropped: boolean;
  needsAlpha: boolean;
}

/** How a level's triangles use an image. */
export interface ImageUse {
  /** Model units. Nine tenths of the surface have no larger texels. */
  texelSize: number;
  /** In texture coordinates; all of 0 to 1 when it cannot be cropped. */
  least: Vector2;
  most: Vector2;
  /** With their coordinates transformed. */
  swatches: Swatch[];
  needsAlpha: boolean;
}

const TRIANGLE_SAMPLES = 512;
const COVERED_SHARE = 0.9;
/** Keeps filtering and the first mipmaps right at a crop's edge. */
const GUTTER_TEXELS = 8;
/** A larger crop saves less than sharing the whole image does. */
const MOST_CROPPED_SHARE = 0.5;
const LEAST_SIDE_TEXELS = 4;
/** A swatch spans at most this many texels, and shows while it is this many pixels across. */
const SWATCH_TEXELS = 4;
const SEEN_SWATCH_PX = 3;
/** In the square root of a linear colour. */
const MOST_SWATCH_CHANGE = 0.04;
const ALPHA_SLOTS = ['specularTexture', 'sheenRoughnessTexture', 'diffuseTransmissionTexture'];

export function measureImageUses(
  primitives: readonly Primitive[],
  materials: readonly Material[],
): Map<Image, ImageUse> {
  const uses = new Map<Image, ImageUse>();
  for (const primitive of primitives) {
    const material = materials[primitive.material];
    for (const [name, slot] of listSlots(material)) {
      const isSeeThrough = name === 'baseColorTexture' && (material.alphaMode ?? 'OPAQUE') !== 'OPAQUE';
      const use = { ...measureSlot(primitive, slot), needsAlpha: isSeeThrough || ALPHA_SLOTS.includes(name) };
      const other = uses.get(slot.image) ?? use;
      uses.set(slot.image, {
        texelSize: Math.max(use.texelSize, other.texelSize),
        least: use.least.min(other.least),
        most: use.most.max(other.most),
        swatches: other === use ? use.swatches : other.swatches.concat(use.swatches),
        needsAlpha: use.needsAlpha || other.needsAlpha,
      });
    }
  }
  return uses;
}

/** A level is drawn only while its error is under a pixel, so it has no use for smaller texels than that. */
export function fitImage(
  { pixels }: Image,
  { texelSize, least, most, swatches, needsAlpha }: ImageUse,
  error: number,
): Fit {
  const mostHalvings = Math.log2(Math.max(pixels.width, pixels.height) / LEAST_SIDE_TEXELS);
  let mipmap = Math.max(0, Math.floor(Math.min(Math.log2(error / texelSize || 0), mostHalvings)));
  const seen = swatches.filter(({ side }) => side > SEEN_SWATCH_PX * error);
  while (mipmap > 0 && seen.some((swatch) => losesColor(swatch, pixels, mipmap))) mipmap--;
  const full = { width: Math.max(1, pixels.width >> mipmap), height: Math.max(1, pixels.height >> mipmap) };
  const left = Math.max(0, Math.floor(least.x * full.width) - GUTTER_TEXELS);
  const top = Math.max(0, Math.floor(least.y * full.height) - GUTTER_TEXELS);
  const width = Math.min(full.width, Math.ceil(most.x * full.width) + GUTTER_TEXELS) - left;
  const height = Math.min(full.height, Math.ceil(most.y * full.height) + GUTTER_TEXELS) - top;
  const isCropped = width * height <= MOST_CROPPED_SHARE * full.width * full.height;
  const crop = isCropped ? { left, top, width, height } : { left: 0, top: 0, ...full };
  return { mipmap, full, crop, isCropped, needsAlpha };
}

function losesColor({ u, v }: Swatch, pixels: SourceTexture, mipmap: number): boolean {
  const [full, shrunk] = [pixels, getMipmaps(pixels)[mipmap]].map((texture) => {
    const texel = Float64Array.of(u, v, 0, 0);
    sampleTexture(texture, ['repeat', 'repeat'], texel);
    return texel.map(Math.sqrt);
  });
  return full.some((value, channel) => Math.abs(value - shrunk[channel]) > MOST_SWATCH_CHANGE);
}

function measureSlot(primitive: Primitive, slot: TextureSlot): Omit<ImageUse, 'needsAlpha'> {
  const { attributes, indices } = primitive;
  const uvs = attributes[nameUv(texCoordOf(slot))].array;
  const matrix = uvMatrixOf(slot);
  const least = new Vector2(Infinity, Infinity);
  const most = new Vector2(-Infinity, -Infinity);
  const uv = new Vector2();
  for (let at = 0; at < uvs.length; at += 2) {
    least.min(uv.fromArray(uvs, at).applyMatrix3(matrix));
    most.max(uv);
  }
  const wraps = Math.min(least.x, least.y) < 0 || Math.max(most.x, most.y) > 1;
  // KHR_texture_transform cannot scale unevenly after it rotates.
  if (wraps || slot.extensions?.KHR_texture_transform?.rotation) {
    least.set(0, 0);
    most.set(1, 1);
  }

  const texelsPerUvArea = slot.image.pixels.width * slot.image.pixels.height * Math.abs(matrix.determinant());
  const samples: { area: number; texelSize: number }[] = [];
  const points = [new Vector3(), new Vector3(), new Vector3()];
  const texels = [new Vector2(), new Vector2(), new Vector2()];
  const [[a, b, c], [s, t, u]] = [points, texels];
  for (let at = 0; at < indices.length; at += 3 * Math.ceil(indices.length / 3 / TRIANGLE_SAMPLES)) {
    for (let corner = 0; corner < 3; corner++) {
      points[corner].fromArray(attributes.position.array, indices[at + corner] * 3);
      texels[corner].fromArray(uvs, indices[at + corner] * 2);
    }
    const area = b.sub(a).cross(c.sub(a)).length();
    if (area > 0)
      samples.push({ area, texelSize: Math.sqrt(area / Math.abs(t.sub(s).cross(u.sub(s)) * texelsPerUvArea)) });
  }
  let areaLeft = COVERED_SHARE * samples.reduce((sum, { area }) => sum + area, 0);
  const covering = samples.sort((a, b) => a.texelSize - b.texelSize || 0).find(({ area }) => (areaLeft -= area) <= 0);
  const texelSize = covering?.texelSize ?? 0;
  const use = { attribute: nameUv(texCoordOf(slot)), transform: matrix.elements };
  const span = SWATCH_TEXELS / Math.max(slot.image.pixels.width, slot.image.pixels.height);
  // Nothing is shrunk until the error is two texels.
  const swatches = findSwatches(primitive, use, span, 2 * SEEN_SWATCH_PX * texelSize).map(({ u, v, side }) => {
    uv.set(u, v).applyMatrix3(matrix);
    return { u: uv.x, v: uv.y, side };
  });
  return { texelSize, least, most, swatches };
}

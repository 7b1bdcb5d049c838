import type { GLTF } from '@gltf-transform/core';
import { imageOfTexture } from '../../formats/gltf/texels';
import type { Image } from './image';

/** A glTF material that belongs to no file: each of its texture slots holds its image and sampler. */
export type Material = GLTF.IMaterial;

export const WRAP_MODES = { clamp: 33071, mirror: 33648 } as const;

export interface TextureSlot {
  image: Image;
  sampler?: GLTF.ISampler;
  texCoord?: number;
  extensions?: { KHR_texture_transform?: TextureTransform };
}

export interface TextureTransform {
  offset?: [number, number];
  scale?: [number, number];
  rotation?: number;
  texCoord?: number;
}

/** A deep copy with each texture slot replaced, those of extensions too. `undefined` removes one. */
export function mapSlots<From = TextureSlot>(
  material: Material,
  map: (slot: From, name: string) => object | undefined,
): Material {
  const copy = (value: unknown, name: string): unknown => {
    if (typeof value !== 'object' || value === null || Array.isArray(value) || name === 'extras') return value;
    if (name.endsWith('Texture')) return map(value as From, name);
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copy(field, key)]));
  };
  return copy(material, '') as Material;
}

export function listSlots(material: Material): Map<string, TextureSlot> {
  const slots = new Map<string, TextureSlot>();
  mapSlots(material, (slot, name) => void slots.set(name, slot));
  return slots;
}

export function texCoordOf({ texCoord, extensions }: TextureSlot): number {
  return extensions?.KHR_texture_transform?.texCoord ?? texCoord ?? 0;
}

/** three's name for a set of texture coordinates. */
export function nameUv(texCoord: number): string {
  return texCoord === 0 ? 'uv' : `uv${texCoord}`;
}

/** The materials of a glTF file. A texture whose image is null is left out. */
export function readMaterials(json: GLTF.IGLTF, imageAt: (index: number) => Image | null): Material[] {
  return (json.materials ?? []).map(({ extras: _extras, ...material }) =>
    mapSlots<GLTF.ITextureInfo>(material, ({ index, extras: _extras, ...info }) => {
      const texture = json.textures?.[index];
      if (!texture) throw new Error(`a material uses texture ${index}, which does not exist`);
      const source = imageOfTexture(texture);
      const image = source === undefined ? null : imageAt(source);
      return image ? { ...info, image, sampler: json.samplers?.[texture.sampler ?? -1] } : undefined;
    }),
  );
}

/** For a format that has no materials. */
export const PLAIN_MATERIAL: Material = { pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0.7 } };

export function withColorMap(material: Material, baseColorTexture: TextureSlot): Material {
  return {
    ...material,
    pbrMetallicRoughness: { ...material.pbrMetallicRoughness, baseColorTexture },
  } as unknown as Material;
}

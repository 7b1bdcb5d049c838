import type { BakedProxy } from '../../levels/bake';
import { Image } from '../read/image';
import type { Material, TextureSlot } from '../read/material';

/** A proxy as plain glTF can show it. Its normal map is in model space, which glTF does not have. */
export function describeProxy({ maps, cutOut }: BakedProxy): Material {
  const { width, height, surface, emissive, emissiveScale } = maps;
  const toSlot = (data: Uint8Array): TextureSlot => ({ image: Image.fromPixels({ width, height, data, srgb: true }) });
  const meanOf = (channel: number): number => {
    let sum = 0;
    for (let at = channel; at < surface.length; at += 4) sum += surface[at];
    return Math.round((100 * sum) / (255 * width * height)) / 100;
  };
  const extensions = {
    ...(maps.shading === 'unlit' && { KHR_materials_unlit: {} }),
    ...(emissive && emissiveScale > 1 && { KHR_materials_emissive_strength: { emissiveStrength: emissiveScale } }),
  };
  return {
    pbrMetallicRoughness: {
      baseColorTexture: toSlot(maps.color),
      roughnessFactor: meanOf(1),
      metallicFactor: meanOf(2),
    },
    ...(emissive && { emissiveTexture: toSlot(emissive), emissiveFactor: Array(3).fill(Math.min(1, emissiveScale)) }),
    ...(cutOut && { alphaMode: 'MASK' }),
    ...(Object.keys(extensions).length > 0 && { extensions }),
  } as unknown as Material;
}

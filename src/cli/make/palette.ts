import { Matrix3 } from 'three';
import type { Appearance } from '../../levels/picture/surface-sampler';
import {
  MOST_BAKED_SPECULAR,
  type LinearRGB,
  type MapName,
  type SourceMaterial,
  type TextureUse,
  type Wrap,
} from '../../levels/source-model';
import { listSlots, nameUv, texCoordOf, WRAP_MODES, type Material, type TextureSlot } from '../read/material';

const SLOT_NAMES: [MapName, string][] = [
  ['color', 'baseColorTexture'],
  ['emissive', 'emissiveTexture'],
  ['normal', 'normalTexture'],
  ['ao', 'occlusionTexture'],
  ['roughness', 'metallicRoughnessTexture'],
  ['metalness', 'metallicRoughnessTexture'],
];
/** A bake keeps nothing of these. */
const UNBAKEABLE_FACTORS = {
  KHR_materials_transmission: 'transmissionFactor',
  KHR_materials_sheen: 'sheenColorFactor',
  KHR_materials_iridescence: 'iridescenceFactor',
  KHR_materials_anisotropy: 'anisotropyStrength',
};

/** Numbers a model's materials: one for each look and set of attributes, as the builder wants them. */
export class Palette {
  readonly materials: Material[] = [];
  /** The same materials, as the builder sees them. */
  readonly appearance: Appearance = { materials: [], textures: [] };
  private readonly numbers = new Map<string, number>();

  numberOf(material: Material, attributes: Record<string, { itemSize: number }>): number {
    const layout = Object.entries(attributes).map(([name, { itemSize }]) => name + itemSize);
    const key = JSON.stringify([{ ...material, name: undefined }, layout.sort()]);
    if (!this.numbers.has(key)) {
      this.numbers.set(key, this.materials.push(material) - 1);
      this.appearance.materials.push(this.describe(material, attributes));
    }
    return this.numbers.get(key)!;
  }

  private describe(material: Material, attributes: object): SourceMaterial {
    const { pbrMetallicRoughness: pbr = {}, alphaMode, emissiveFactor = [0, 0, 0] } = material;
    const extensions = (material.extensions ?? {}) as Record<string, Record<string, number | number[]> | undefined>;
    const slots = listSlots(material);
    const maps: SourceMaterial['maps'] = {};
    for (const [name, slotName] of SLOT_NAMES) {
      const slot = slots.get(slotName);
      if (slot) maps[name] = this.describeUse(slot);
      if (slot && (name === 'color' || name === 'emissive')) slot.image.pixels.srgb = true;
    }
    const [red, green, blue, opacity] = pbr.baseColorFactor ?? [1, 1, 1, 1];
    const glow = Number(extensions.KHR_materials_emissive_strength?.emissiveStrength ?? 1);
    const specularColor = [extensions.KHR_materials_specular?.specularColorFactor ?? 1].flat();
    const bumpiness = material.normalTexture?.scale ?? 1;
    return {
      shading: extensions.KHR_materials_unlit ? 'unlit' : 'standard',
      color: [red, green, blue],
      emissive: emissiveFactor.map((channel) => channel * glow) as LinearRGB,
      roughness: pbr.roughnessFactor ?? 1,
      metalness: pbr.metallicFactor ?? 1,
      opacity,
      alphaTest: alphaMode === 'MASK' ? (material.alphaCutoff ?? 0.5) : 0,
      blended: alphaMode === 'BLEND',
      side: material.doubleSided ? 'double' : 'front',
      vertexColors: 'color' in attributes,
      flatShading: !('normal' in attributes),
      // As three's loader has it.
      normalScale: [bumpiness, 'tangent' in attributes ? bumpiness : -bumpiness],
      aoIntensity: material.occlusionTexture?.strength ?? 1,
      bakeable:
        specularColor.every((channel) => channel <= MOST_BAKED_SPECULAR) &&
        !Object.entries(UNBAKEABLE_FACTORS).some(([name, factor]) => [extensions[name]?.[factor]].flat().some(Boolean)),
      maps,
    };
  }

  private describeUse(slot: TextureSlot): TextureUse {
    const { textures } = this.appearance;
    if (!textures.includes(slot.image.pixels)) textures.push(slot.image.pixels);
    return {
      texture: textures.indexOf(slot.image.pixels),
      attribute: nameUv(texCoordOf(slot)),
      transform: uvMatrixOf(slot).toArray(),
      wrap: [nameWrap(slot.sampler?.wrapS), nameWrap(slot.sampler?.wrapT)],
    };
  }
}

export function uvMatrixOf({ extensions }: TextureSlot): Matrix3 {
  const { offset = [0, 0], scale = [1, 1], rotation = 0 } = extensions?.KHR_texture_transform ?? {};
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  // prettier-ignore
  return new Matrix3(
    scale[0] * cosine, scale[1] * sine, offset[0],
    -scale[0] * sine, scale[1] * cosine, offset[1],
    0, 0, 1,
  );
}

function nameWrap(mode: number | undefined): Wrap {
  if (mode === WRAP_MODES.clamp) return 'clamp';
  return mode === WRAP_MODES.mirror ? 'mirror' : 'repeat';
}

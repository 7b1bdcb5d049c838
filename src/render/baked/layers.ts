import type { BakedMaps } from '../../levels/bake';

export type LayerName = 'color' | 'normal' | 'surface' | 'emissive';

/** What the GPU needs of a bake's maps. A map that is the same all over becomes a constant, and saves a read. */
export interface Layers {
  readonly maps: BakedMaps;
  readonly names: readonly LayerName[];
  /** 0 to 1, for when there is no `surface` layer. */
  readonly roughness: number;
  readonly metalness: number;
  /** True for a standard material that is evenly rough and not metal. */
  readonly isMatte: boolean;
}

/** Bytes of one value may be rounded either way. */
const ROUNDING = 1;
/** In bytes. A surface that is this rough mirrors so little that small differences in its roughness do not show. */
const MATTE = { leastRoughness: 150, roughnessRange: 40, mostMetalness: 8 };

export function chooseLayers(maps: BakedMaps, needsDepth: boolean): Layers {
  const { shading } = maps;
  const [occlusion, roughness, metalness] = measureChannels(maps.surface);
  const isMatte = roughness.least >= MATTE.leastRoughness && metalness.most <= MATTE.mostMetalness;
  const isEven =
    occlusion.least >= 255 - ROUNDING &&
    roughness.most - roughness.least <= (isMatte ? MATTE.roughnessRange : 2 * ROUNDING) &&
    (isMatte || metalness.most - metalness.least <= 2 * ROUNDING);
  const names: LayerName[] = ['color'];
  if (needsDepth || shading !== 'unlit') names.push('normal');
  if (!isEven) names.push('surface');
  if (maps.emissive && shading !== 'unlit') names.push('emissive');
  const middleOf = ({ least, most }: Range): number => (least + most) / 2 / 255;
  return {
    maps,
    names,
    roughness: middleOf(roughness),
    metalness: middleOf(metalness),
    isMatte: isMatte && isEven && shading === 'standard',
  };
}

interface Range {
  least: number;
  most: number;
}

function measureChannels(bytes: Uint8Array): Range[] {
  const texels = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const ranges = [0, 1, 2].map(() => ({ least: 255, most: 0 }));
  for (let texel = 0; texel < texels.length; texel++) {
    // A view that shows nothing is left all zeros.
    if (texels[texel] === 0 || (texel > 0 && texels[texel] === texels[texel - 1])) continue;
    for (let channel = 0; channel < 3; channel++) {
      ranges[channel].least = Math.min(ranges[channel].least, bytes[texel * 4 + channel]);
      ranges[channel].most = Math.max(ranges[channel].most, bytes[texel * 4 + channel]);
    }
  }
  return ranges;
}

export function isSRGB(name: LayerName): boolean {
  return name === 'color' || name === 'emissive';
}

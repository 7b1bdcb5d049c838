import type { BakedMaps } from '../../levels/bake';

export type LayerName = 'color' | 'normal' | 'surface' | 'emissive';

/** What the GPU needs of a bake's maps. A map that is the same all over becomes a constant, and saves a read. */
export interface Layers {
  readonly maps: BakedMaps;
  readonly names: readonly LayerName[];
  /** 0 to 1, for when there is no `surface` layer. */
  readonly roughness: number;
  readonly metalness: number;
}

/** Bytes of one value may be rounded either way. */
const ROUNDING = 1;

export function chooseLayers(maps: BakedMaps, needsDepth: boolean): Layers {
  const { surface, shading } = maps;
  const texels = new Uint32Array(surface.buffer, surface.byteOffset, surface.length / 4);
  // A view that shows nothing is left all zeros.
  const first = Math.max(
    0,
    texels.findIndex((texel) => texel !== 0),
  );
  const [, roughness, metalness] = surface.subarray(first * 4);
  let isEven = true;
  for (let texel = first; texel < texels.length && isEven; texel++) {
    if (texels[texel] === 0 || (texel > first && texels[texel] === texels[texel - 1])) continue;
    isEven =
      surface[texel * 4] >= 255 - ROUNDING &&
      Math.abs(surface[texel * 4 + 1] - roughness) <= ROUNDING &&
      Math.abs(surface[texel * 4 + 2] - metalness) <= ROUNDING;
  }
  const names: LayerName[] = ['color'];
  if (needsDepth || shading !== 'unlit') names.push('normal');
  if (!isEven) names.push('surface');
  if (maps.emissive && shading !== 'unlit') names.push('emissive');
  return { maps, names, roughness: roughness / 255, metalness: metalness / 255 };
}

export function isSRGB(name: LayerName): boolean {
  return name === 'color' || name === 'emissive';
}

import type { BakedMaps } from '../../levels/bake';
import { findEvenSurface } from '../../levels/even-surface';

export type LayerName = 'color' | 'normal' | 'surface' | 'emissive';

/** What the GPU needs of a bake's maps. A map that is the same all over becomes a constant, and saves a read. */
export interface Layers {
  readonly maps: BakedMaps;
  readonly names: readonly LayerName[];
  /** 0 to 1, for when there is no `surface` layer. */
  readonly roughness: number;
  readonly metalness: number;
}

export function chooseLayers(maps: BakedMaps, needsDepth: boolean): Layers {
  const { shading } = maps;
  const even = findEvenSurface(maps.surface);
  const [, roughness = 0, metalness = 0] = even ?? [];
  const names: LayerName[] = ['color'];
  if (maps.normal && (needsDepth || shading !== 'unlit')) names.push('normal');
  if (!even) names.push('surface');
  if (maps.emissive && shading !== 'unlit') names.push('emissive');
  return {
    maps,
    names,
    roughness: roughness / 255,
    metalness: metalness / 255,
  };
}

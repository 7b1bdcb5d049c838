import type { Vector } from './picture/view';
import type { Attributes, SourceMaterial } from './source-model';

/** A level's picture of its source, which stands in for many meshes and materials in one draw. */
export type Bake = BakedProxy | BakedImpostor;

/**
 * RGBA bytes; row 0 lies at v = 0. Texels outside the surface hold their nearest neighbour's values. Colours are filtered
 * before they are decoded, as a multisampled canvas mixes them; the other way round they would brighten with distance.
 */
export interface BakedMaps {
  width: number;
  height: number;
  shading: SourceMaterial['shading'];
  /** sRGB colour, and coverage in alpha. */
  color: Uint8Array;
  /** The model-space normal as `n * 0.5 + 0.5`. Alpha is an impostor's depth. Null when a proxy faces as its shell does. */
  normal: Uint8Array | null;
  /**
   * Occlusion, roughness and metalness. An impostor's alpha is one less what its shadow covers beyond its picture. See
   * `shrinkEvenSurface` for when it is one texel.
   */
  surface: Uint8Array;
  /** sRGB, to be multiplied by `emissiveScale`. Null when nothing glows. */
  emissive: Uint8Array | null;
  emissiveScale: number;
}

export type FullMaps = BakedMaps & { normal: Uint8Array };

/**
 * A coarse shell with `position`, `normal` and `uv`, front faces outwards. For relief it may have `across`, the right of
 * each chart, `sideAcross` and `sideUpward`: the square roots of the colours of the sides seen those ways, then a gain
 * on the shares that they cover. The alphas of the colour and the normal map hold one less those shares; with no normal
 * map, the colour's serves for both.
 */
export interface BakedProxy {
  kind: 'proxy';
  attributes: Attributes;
  indices: Uint32Array;
  maps: BakedMaps;
  /** True when coverage under a half cuts holes in it. Otherwise it is opaque. */
  cutOut: boolean;
}

/**
 * Orthographic views of `center` from all round, in the cells of an octahedral grid. Normals are short where they
 * disagree within a texel. Depth runs towards the eye, from 0 at `-radius` to 1 at `radius`. Lengths are in model units.
 */
export interface BakedImpostor {
  kind: 'impostor';
  maps: FullMaps;
  /** Cells along each side of the maps. */
  views: number;
  /** True when the views cover only the upper half of the sphere. */
  hemisphere: boolean;
  /** True when the source cannot be seen from below, so that nothing is drawn from there. */
  blankBelow: boolean;
  texelSize: number;
  center: Vector;
  /** The source lies within this sphere, this box and this upright cylinder round `center`. */
  radius: number;
  halfSize: Vector;
  cylinderRadius: number;
}

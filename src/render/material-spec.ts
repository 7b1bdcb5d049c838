import type { Material } from 'three';
import type { Sheet } from './baked/sheet';
import type { PartPalette } from './part-palette';

/**
 * One of the kit's materials as plain data. A backend makes it yield position, albedo, normal, roughness, metalness,
 * emission, coverage and depth. The lighting stays three's.
 */
export interface MaterialSpec {
  /** A stock material that has all other settings, the clipping planes among them. It is copied, and never drawn. */
  readonly base: Material;
  readonly surface: SurfaceSpec;
  /** Only copies that are fading use a program with `discard`, which turns off the early depth test. */
  readonly fades: boolean;
  readonly palette: PartPalette | null;
  /** True when a copy's colour replaces that of maps and vertices, where it would multiply it. Cut-outs stay. */
  readonly replacesColor?: boolean;
}

export type SurfaceSpec =
  | { readonly kind: 'mesh' | 'billboard' }
  | { readonly kind: 'proxy' | 'cutOutProxy' | 'impostor'; readonly sheet: Sheet };

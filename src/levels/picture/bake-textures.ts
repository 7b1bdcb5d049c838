import type { BakedMaps } from '../bake';
import { findEvenSurface } from '../even-surface';
import type { SourceTexture } from '../source-model';

/**
 * A bake's maps as the GPU gets them: colour, normal (or colour again), surface and any emission. Colours are left for
 * the reader to decode.
 */
export function toTextures({ width, height, color, normal, surface, emissive }: BakedMaps): SourceTexture[] {
  const even = findEvenSurface(surface);
  const toTexture = (data: Uint8Array): SourceTexture => ({ width, height, data, srgb: false });
  return [
    toTexture(color),
    toTexture(normal ?? color),
    even ? { width: 1, height: 1, data: even, srgb: false } : toTexture(surface),
    ...(emissive ? [toTexture(emissive)] : []),
  ];
}

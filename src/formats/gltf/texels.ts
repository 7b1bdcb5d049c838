import type { GLTF } from '@gltf-transform/core';
import type { SourceTexture } from '../../levels/source-model';

export type Texels = Omit<SourceTexture, 'srgb'>;

/** Its plain image, or else the one that an extension for another format names. */
export function imageOfTexture(texture: GLTF.ITexture): number | undefined {
  const sources = [texture, ...Object.values(texture.extensions ?? {})] as { source?: number }[];
  return sources.find(({ source }) => source !== undefined)?.source;
}

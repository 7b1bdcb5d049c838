import type { SourceMaterial } from '../source-model';

/** White, matt and opaque. */
export const PLAIN_MATERIAL: SourceMaterial = {
  shading: 'standard',
  color: [1, 1, 1],
  emissive: [0, 0, 0],
  roughness: 1,
  metalness: 0,
  opacity: 1,
  alphaTest: 0,
  blended: false,
  side: 'front',
  vertexColors: false,
  flatShading: false,
  normalScale: [1, 1],
  aoIntensity: 1,
  bakeable: true,
  maps: {},
};

import { MeshStandardMaterial, NormalBlending, type Material, type Texture } from 'three';

/** On a smoother surface, highlights would show the small differences between the normals of a flat face. */
const LEAST_ROUGHNESS = 0.4;

/**
 * Light on a flat face changes only with the direction that it is seen from. While the face spans at most this many
 * radians, its corners tell the rest to within about 8 of 255 levels, even with a low sun's glare across it.
 */
export function cornerAngleAt(roughness: number): number {
  return roughness < LEAST_ROUGHNESS ? 0 : 0.06 + 0.45 * roughness ** 4;
}

/** 0 for a material whose pixels differ in other ways too. */
export function cornerAngleOf(material: Material): number {
  if (material.constructor !== MeshStandardMaterial) return 0;
  const { roughness, transparent, alphaTest, alphaToCoverage, blending, flatShading } =
    material as MeshStandardMaterial;
  const hasMaps = Object.entries(material).some(
    ([field, value]) => field !== 'envMap' && (value as Texture)?.isTexture,
  );
  const isSolid = !transparent && !alphaTest && !alphaToCoverage && blending === NormalBlending;
  return isSolid && !hasMaps && !flatShading ? cornerAngleAt(roughness) : 0;
}

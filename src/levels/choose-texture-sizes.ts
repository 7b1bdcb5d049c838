import type { Primitive, SourceMaterial } from './source-model';
import { findSwatches } from './swatches';

/** The builder gets textures at no more than this size, and at half of it from a model that has many. */
const TEXTURE_SIZE_PX = 1024;
const FEW_TEXTURES = 8;
/** Shrinking would mix a swatch with what is round it. */
const SWATCH_TEXTURE_SIZE_PX = 4096;
/** Of the model's radius. A smaller face is a few pixels in nearly any bake. */
const LEAST_SWATCH_SIDE = 1 / 32;

/** For each of a model's textures, the longest side that the builder needs of it. */
export function chooseTextureSizes(
  { primitives, radius }: { primitives: readonly Primitive[]; radius: number },
  materials: readonly SourceMaterial[],
  textures: readonly { width: number; height: number }[],
): number[] {
  const usualPx = textures.length <= FEW_TEXTURES ? TEXTURE_SIZE_PX : TEXTURE_SIZE_PX / 2;
  return textures.map(({ width, height }, texture) => {
    const hasSwatch = (primitive: Primitive): boolean => {
      const { color, emissive } = materials[primitive.material].maps;
      return [color, emissive].some(
        (use) =>
          use?.texture === texture && findSwatches(primitive, use, 1 / usualPx, LEAST_SWATCH_SIDE * radius).length > 0,
      );
    };
    return Math.max(width, height) > usualPx && primitives.some(hasSwatch) ? SWATCH_TEXTURE_SIZE_PX : usualPx;
  });
}

import type { Level } from '../../levels/level-tree';
import { sumTriangles } from '../../levels/source-model';
import type { Material } from '../read/material';
import { fitImage, measureImageUses } from './fit-images';

const ERROR_STEP = 4;
/** With fewer texels, in all or for each triangle, a second copy of the triangles costs more than it saves. */
const LEAST_TEXELS = 256 * 256;
const LEAST_TEXELS_PER_TRIANGLE = 64;

/**
 * Repeats a mesh level at larger errors, where its images can be much smaller, until the next level takes over or
 * `mostError` is reached. Without this, a box with a photograph on it would bring the whole photograph at any distance.
 */
export function addTextureSteps(levels: readonly Level[], materials: readonly Material[], mostError: number): Level[] {
  return levels.flatMap((level, at) => {
    if (level.bake) return level;
    const uses = [...measureImageUses(level.primitives, materials)];
    const countTexels = (error: number): number =>
      uses
        .map(([image, use]) => fitImage(image, use, error).crop)
        .reduce((sum, crop) => sum + crop.width * crop.height, 0);
    const leastTexels = Math.max(LEAST_TEXELS, LEAST_TEXELS_PER_TRIANGLE * sumTriangles(level.primitives));
    const nextError = levels[at + 1]?.error ?? mostError;
    const steps = [level];
    for (let halvings = 7; halvings > 0; halvings--) {
      const error = nextError / ERROR_STEP ** halvings;
      const texels = countTexels(steps.at(-1)!.error);
      if (texels > leastTexels && countTexels(error) <= texels / 8) steps.push({ ...level, kind: 'mesh', error });
    }
    return steps;
  });
}

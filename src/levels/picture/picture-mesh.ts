import type { TriangleTree } from '../mesh/triangle-tree';
import type { Picture } from '../off-pixels';
import { Lighting } from './lighting';
import { Rasterizer, SAMPLES_PER_PIXEL } from './rasterizer';
import type { Appearance, SurfaceSampler } from './surface-sampler';
import type { View } from './view';

/** Anything that can picture itself: lit by `Lighting`, over `BACKGROUND`, with its coverage in alpha. */
export type Subject = (view: View) => Picture;

/** sRGB bytes of a hazy sky. */
export const BACKGROUND = Uint8Array.of(150, 180, 215);

/**
 * Pictures a mesh as a multisampled canvas does: each triangle is shaded once in each pixel where it shows. A
 * supersampled picture has 16 samples a pixel in place of 4, and so little of the shimmer of what is finer than a pixel.
 */
export function pictureMesh(
  tree: TriangleTree,
  appearance: Appearance,
  sampler?: SurfaceSampler,
): (view: View, isSupersampled?: boolean) => Picture {
  const rasterizer = new Rasterizer(tree, appearance, sampler);
  const lighting = new Lighting();
  return (view, isSupersampled = false) => {
    lighting.aim(view);
    return resolve(view, rasterizer, lighting, isSupersampled ? 2 : 1);
  };
}

/** The entries that one pixel's samples see, and how many see each. */
const seen = new Int32Array(4 * SAMPLES_PER_PIXEL);
const counts = new Int32Array(seen.length);

function resolve(view: View, rasterizer: Rasterizer, lighting: Lighting, cellsPerPixel: number): Picture {
  const { width, height } = view;
  const { entries } = rasterizer.draw(view, null, cellsPerPixel);
  const data = new Uint8Array(width * height * 4);
  const runLength = cellsPerPixel * SAMPLES_PER_PIXEL;
  const samples = cellsPerPixel * runLength;
  for (let row = 0, pixel = 0; row < height; row++) {
    for (let column = 0; column < width; column++, pixel++) {
      let fragments = 0;
      for (let run = row * cellsPerPixel; run < (row + 1) * cellsPerPixel; run++) {
        for (let at = (run * width + column) * runLength, end = at + runLength; at < end; at++) {
          let fragment = 0;
          while (fragment < fragments && seen[fragment] !== entries[at]) fragment++;
          if (fragment === fragments) counts[fragments++] = 0;
          seen[fragment] = entries[at];
          counts[fragment]++;
        }
      }
      let red = 0;
      let green = 0;
      let blue = 0;
      let covered = 0;
      for (let fragment = 0; fragment < fragments; fragment++) {
        const entry = seen[fragment];
        const count = counts[fragment];
        const color =
          entry < 0
            ? BACKGROUND
            : lighting.shade(rasterizer.sampler.sample(rasterizer.locate(entry, column, row)), column, row);
        red += color[0] * count;
        green += color[1] * count;
        blue += color[2] * count;
        if (entry >= 0) covered += count;
      }
      data[pixel * 4] = red / samples + 0.5;
      data[pixel * 4 + 1] = green / samples + 0.5;
      data[pixel * 4 + 2] = blue / samples + 0.5;
      data[pixel * 4 + 3] = (covered * 255) / samples + 0.5;
    }
  }
  return { width, height, data };
}

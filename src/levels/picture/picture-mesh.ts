import type { TriangleTree } from '../mesh/triangle-tree';
import type { Picture } from '../off-pixels';
import { Lighting } from './lighting';
import { countFragment, Rasterizer, SAMPLES_PER_PIXEL } from './rasterizer';
import type { Appearance, SurfaceSampler } from './surface-sampler';
import type { View } from './view';

/** Anything that can picture itself: lit by `Lighting`, over `BACKGROUND`, with its coverage in alpha. */
export type Subject = (view: View) => Picture;

/** sRGB bytes of a hazy sky. */
export const BACKGROUND = Uint8Array.of(150, 180, 215);

/** Pictures a mesh as a multisampled canvas does: each triangle is shaded once in each pixel where it shows. */
export function pictureMesh(tree: TriangleTree, appearance: Appearance, sampler?: SurfaceSampler): Subject {
  const rasterizer = new Rasterizer(tree, appearance, sampler);
  const lighting = new Lighting();
  return (view) => {
    lighting.aim(view);
    return resolve(view, rasterizer, lighting);
  };
}

function resolve(view: View, rasterizer: Rasterizer, lighting: Lighting): Picture {
  const { width, height } = view;
  const { entries } = rasterizer.draw(view);
  const data = new Uint8Array(width * height * 4);
  for (let row = 0, pixel = 0; row < height; row++) {
    for (let column = 0; column < width; column++, pixel++) {
      const end = (pixel + 1) * SAMPLES_PER_PIXEL;
      let red = 0;
      let green = 0;
      let blue = 0;
      let covered = 0;
      for (let at = end - SAMPLES_PER_PIXEL; at < end; at++) {
        const entry = entries[at];
        const count = countFragment(entries, at);
        if (count === 0) continue;
        const color =
          entry < 0
            ? BACKGROUND
            : lighting.shade(rasterizer.sampler.sample(rasterizer.locate(entry, column, row)), column, row);
        red += color[0] * count;
        green += color[1] * count;
        blue += color[2] * count;
        if (entry >= 0) covered += count;
      }
      data[pixel * 4] = red >> 2;
      data[pixel * 4 + 1] = green >> 2;
      data[pixel * 4 + 2] = blue >> 2;
      data[pixel * 4 + 3] = (covered * 255) >> 2;
    }
  }
  return { width, height, data };
}

import { MathUtils } from 'three';
import type { FullMaps } from '../bake';
import { crossEdges } from '../mesh/joined-mesh';
import { SAMPLES_PER_PIXEL, type Rasterizer, type Slab } from '../picture/rasterizer';
import { SRGB_TO_LINEAR } from '../picture/srgb';
import { dot, mix, type View } from '../picture/view';

/**
 * What a flat chart shows only at a slant: the sides of its recesses, sills and ribs. Without it a glass tower seen from
 * above loses its bright floor lines, at any size.
 */
export interface Relief {
  /** For each texel, the share that sides cover when seen at 45 degrees across the chart, then at 45 degrees up it. */
  shares: Uint8Array;
  /** For the sides seen across, then for those seen upward: the square root of their mean linear colour. */
  colors: number[][];
  /** For each slant, what its shares are multiplied by. */
  gains: number[];
}

/** A face that leans less than this from square to the chart is a side. */
const SIDE_SLOPE = 0.3;
/** One in so many samples is read for its colour. */
const COLOR_STEP = 23;
/** Of a chart. The kerbs of a town plan cover less. */
const UNSEEN_SHARE = 0.005;
/** In the square root of a linear colour. */
const UNSEEN_MISS = 0.04;
/** How much of that root the sides take on for the fronts that they leave. */
const MOST_MAKE_UP = 0.25;

/** Nothing when the source has no sides near the chart, or when their colours follow `fronts`, as on a terrain. */
export function measureRelief(rasterizer: Rasterizer, view: View, slab: Slab, fronts: Uint8Array): Relief | undefined {
  const { width, height, right, up, toEye } = view;
  const shares = new Uint8Array(width * height * 2);
  const sums = [0, 1].map(() => ({ color: [0, 0, 0], colors: 0, samples: 0 }));
  let [squares, frontMisses, frontSamples] = [0, 0, 0];
  // Sides hide a window's glass and leave its wall, so what is left of a texel is not its mean colour.
  const leftOver = [0, 0, 0];
  const misses = new Float64Array(3);
  const face = new Float64Array(3);
  for (const slant of [-1, 1]) {
    // Sheared both ways at once, so that the chart's own plane stays on the same texels.
    const sheared = { ...view, right: mix(right, 1, toEye, slant), up: mix(up, 1, toEye, slant) };
    const { entries } = rasterizer.draw(sheared, slab);
    for (let at = 0, last = -1, axis = -1; at < width * height * SAMPLES_PER_PIXEL; at++) {
      const entry = entries[at];
      if (entry < 0) continue;
      if (entry !== last) {
        crossEdges(rasterizer.tree.corners, entry * 9, entry * 9 + 3, entry * 9 + 6, face);
        const [across, upward] = [dot(right, face) ** 2, dot(up, face) ** 2];
        axis = dot(toEye, face) ** 2 > SIDE_SLOPE ** 2 * (across + upward) ? -1 : across > upward ? 0 : 1;
        last = entry;
      }
      const texel = at >> 2;
      if (axis >= 0) shares[texel * 2 + axis] += 255 / SAMPLES_PER_PIXEL / 2;
      if ((axis < 0 ? frontSamples++ : sums[axis].samples++) % COLOR_STEP !== 0) continue;
      const { albedo } = rasterizer.sampler.sampleColor(rasterizer.locate(entry, texel % width, (texel / width) | 0));
      for (let channel = 0; channel < 3; channel++)
        misses[channel] = Math.sqrt(albedo[channel]) - Math.sqrt(SRGB_TO_LINEAR[fronts[texel * 4 + channel]]);
      if (axis < 0) {
        for (let channel = 0; channel < 3; channel++) leftOver[channel] += misses[channel];
        continue;
      }
      const sum = sums[axis];
      for (let channel = 0; channel < 3; channel++) {
        sum.color[channel] += Math.sqrt(albedo[channel]);
        squares += albedo[channel];
        frontMisses += misses[channel] ** 2;
      }
      sum.colors++;
    }
    if (sums.every(({ samples }) => samples === 0)) return;
  }
  if (sums.every(({ samples }) => samples < UNSEEN_SHARE * shares.length * SAMPLES_PER_PIXEL)) return;
  const meanMisses = sums.reduce((left, { color, colors }) => left - dot(color, color) / Math.max(1, colors), squares);
  const colorCount = sums[0].colors + sums[1].colors;
  if (meanMisses > frontMisses + colorCount * UNSEEN_MISS ** 2) return;
  const makeUp = leftOver.map((sum) => MathUtils.clamp(sum / colorCount, -MOST_MAKE_UP, MOST_MAKE_UP));
  return {
    shares,
    gains: [1, 1],
    colors: sums.map(({ color, colors }) =>
      color.map((sum, channel) => Math.max(0, sum / Math.max(1, colors) + makeUp[channel])),
    ),
  };
}

/** An opaque proxy keeps one less each share in the alpha of its colours and of its normals. */
export function writeRelief({ color, normal }: FullMaps, relief: Relief | undefined): void {
  for (let texel = 0; texel < color.length / 4; texel++) {
    color[texel * 4 + 3] = 255 - (relief?.shares[texel * 2] ?? 0);
    normal[texel * 4 + 3] = 255 - (relief?.shares[texel * 2 + 1] ?? 0);
  }
}

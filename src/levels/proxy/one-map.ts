import { SRGB_TO_LINEAR } from '../picture/srgb';
import type { BakedChart } from './bake-chart';
import type { Relief } from './relief';

/** In the square root of a linear colour. A texel that changes by less is not seen to. */
const UNSEEN_MISS = 0.05;
/** What a normal that turns by one radian does to that root, as a share of it, under a sun and a sky. */
const SHADE_PER_RADIAN = 0.4;
const MOST_SEEN_SHARE = 0.08;
/** In a proxy of fewer texels a window takes only a few, so its reveals and sills fall into the same ones. */
const MOST_COARSE_TEXELS = 16_000;

/**
 * True when a proxy faces as its shell does, and one share serves the relief of both slants. It then needs no normal
 * map, which halves its memory and what each pixel reads.
 */
export function fitsOneMap(charts: readonly BakedChart[]): boolean {
  const texels = charts.reduce((sum, chart) => sum + chart.texels, 0);
  if (texels > MOST_COARSE_TEXELS && charts.some(({ relief }) => relief)) return false;
  return charts.reduce((sum, chart) => sum + countTurnedTexels(chart), 0) <= MOST_SEEN_SHARE * texels;
}

/** The relief in which both slants cover the same texels, each by its own gain. */
export function mergeSlants(relief: Relief): Relief {
  const totals = [0, 0];
  relief.shares.forEach((share, at) => (totals[at % 2] += share));
  const gains = totals.map((total) => total / Math.max(1, ...totals));
  const shares = relief.shares.map((share, at) =>
    Math.min(255, Math.round((share + relief.shares[at ^ 1]) / (gains[0] + gains[1]))),
  );
  return { ...relief, shares, gains };
}

function countTurnedTexels({ maps: { color, normal }, view: { toEye }, isInside }: BakedChart): number {
  let turned = 0;
  for (let at = 0; at < color.length; at += 4) {
    if (!isInside[at / 4]) continue;
    let turnSquared = 0;
    for (let axis = 0; axis < 3; axis++) turnSquared += (normal[at + axis] / 127.5 - 1 - toEye[axis]) ** 2;
    const brightest = SRGB_TO_LINEAR[Math.max(color[at], color[at + 1], color[at + 2])];
    if (SHADE_PER_RADIAN * Math.sqrt(turnSquared * brightest) > UNSEEN_MISS) turned++;
  }
  return turned;
}

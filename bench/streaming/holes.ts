import { CenteredBox } from '../../src/core/centered-box';
import { DITHER_STEPS, ditherFrom, ditherTo } from '../../src/core/dither';
import type { Selection } from '../../src/core/selection';
import { OUTSIDE } from '../../src/core/view';

const HALF_SITE = 1024;
const LEAF_SIZE = 64;
const LEAVES_ACROSS = (2 * HALF_SITE) / LEAF_SIZE;

/**
 * Of the large site's leaves whose middle is in view, those whose ground is not drawn in every cell of the dither
 * pattern. A leaf that occlusion has dropped would count too.
 */
export function countHoles({ list, view }: Selection): number {
  const cells = new Uint16Array(LEAVES_ACROSS ** 2);
  for (let entry = 0; entry < list.length; entry++) {
    if (list.levels[entry].triangles === 0) continue;
    const [left, , near, right, , far] = list.regions[entry].bounds.map((edge) => (edge + HALF_SITE) / LEAF_SIZE);
    const mask = 2 ** ditherTo(list.dithers[entry]) - 2 ** ditherFrom(list.dithers[entry]);
    for (let row = near; row < far; row++)
      for (let column = left; column < right; column++) cells[row * LEAVES_ACROSS + column] |= mask;
  }
  const middleOf = (leaf: number): number => (leaf + 0.5) * LEAF_SIZE - HALF_SITE;
  const box = new CenteredBox();
  const isInView = (at: number): boolean => {
    const [x, z] = [at % LEAVES_ACROSS, Math.floor(at / LEAVES_ACROSS)].map(middleOf);
    return view.classify(box.setBox([x, 0, z, x, 0, z])) !== OUTSIDE;
  };
  return cells.filter((mask, at) => mask !== 2 ** DITHER_STEPS - 1 && isInView(at)).length;
}

import type { Baker } from './bake-order';
import { buildImpostor, leastImpostorError } from './impostor/build-impostor';
import { pictureImpostor } from './impostor/picture-impostor';
import { affordableTexels, costOfBake } from './level-cost';
import { measureBounds, type JoinedMesh } from './mesh/joined-mesh';
import type { Appearance } from './picture/surface-sampler';

/**
 * By the model's diameter on screen. A larger picture shows more of the shift between views, so it needs more of them,
 * and so does a sparse model, for which a second number is tried.
 */
const GRIDS = new Map([
  [90, { resolutionPx: 96, views: [15] }],
  [62, { resolutionPx: 64, views: [13] }],
  [46, { resolutionPx: 48, views: [11, 19] }],
  [30, { resolutionPx: 32, views: [9] }],
  [14, { resolutionPx: 16, views: [7] }],
  [10, { resolutionPx: 16, views: [5] }],
  [6, { resolutionPx: 8, views: [5] }],
]);

/** Of its width. Just over the horizon a lower model changes so fast that it needs this many times the views a side. */
const LOW_HEIGHT = 0.3;
const LOW_VIEWS = 1.5;

/** From this many copies on, an impostor is worth this many times the texels. */
export const MANY_COPIES = 100;
const CROWD_WORTH = 12;

export function offerImpostors(appearance: Appearance, copies: number, share = 1): Baker {
  const worth = copies >= MANY_COPIES ? CROWD_WORTH : 1;
  return function* ({ sizePx, mostCost, meshCost, getReduced }) {
    const grid = GRIDS.get(sizePx);
    const cost = costOfBake('impostor', 2, sizePx);
    if (!grid || cost > mostCost) return;
    const { resolutionPx } = grid;
    const lowViews = 2 * Math.floor((LOW_VIEWS * grid.views[0]) / 2) + 1;
    for (const views of isLow(getReduced().mesh) ? [lowViews] : grid.views) {
      if ((views * resolutionPx) ** 2 > worth * affordableTexels('impostor', share * (meshCost - cost))) return;
      const bake = buildImpostor(getReduced(), appearance, { resolutionPx, views });
      yield { bake, subject: pictureImpostor(bake), leastError: leastImpostorError(bake) };
    }
  };
}

function isLow(mesh: JoinedMesh): boolean {
  const box = measureBounds(mesh);
  return box[4] - box[1] < LOW_HEIGHT * Math.hypot(box[3] - box[0], box[5] - box[2]);
}

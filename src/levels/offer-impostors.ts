import type { Baker } from './bake-order';
import { buildImpostor, leastImpostorError } from './impostor/build-impostor';
import { pictureImpostor } from './impostor/picture-impostor';
import { affordableTexels, costOfBake } from './level-cost';
import type { Look } from './picture/surface-sampler';

/** Views along each side of the grid, by the size of one: a larger picture shows more of the shift between them. */
const VIEWS_BY_RESOLUTION = new Map([
  [64, 15],
  [48, 13],
  [32, 9],
  [16, 7],
  [8, 5],
]);
/** An empty texel on each side. */
const RIM_PX = 2;

export function offerImpostors(look: Look): Baker {
  return function* ({ sizePx, mostCost, meshCost, getStandIn }) {
    const resolutionPx = sizePx + RIM_PX;
    const views = VIEWS_BY_RESOLUTION.get(resolutionPx);
    const cost = costOfBake('impostor', 2, sizePx);
    if (!views || cost > mostCost || (views * resolutionPx) ** 2 > affordableTexels('impostor', meshCost - cost))
      return;
    const bake = buildImpostor(getStandIn(), look, { resolutionPx, views });
    yield { bake, subject: pictureImpostor(bake), leastError: leastImpostorError(bake) };
  };
}

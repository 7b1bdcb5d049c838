import type { Baker } from './bake-order';
import { chooseEffort, type ChainOptions } from './level-chain';
import { costAt, costOf, PAYING_SHARE } from './level-cost';
import type { Level } from './level-tree';
import { measureOffer, type Verdict } from './measure-offer';
import { countTriangles, measureBounds, measureRadius } from './mesh/joined-mesh';
import { orderForCache, toPrimitives } from './mesh/to-primitives';
import { offerImpostors } from './offer-impostors';
import { Judge } from './picture/judge';
import type { Subject } from './picture/picture-mesh';
import { offerProxies } from './proxy/offer-proxies';
import type { Region } from './region';
import { partRegion } from './region-parts';

/** The region's diameters at which bakes are tried: closest where the first proxy tends to be, then to fit impostors. */
const SIZES_PX = [
  2048, 1448, 1024, 860, 724, 608, 512, 430, 362, 304, 256, 215, 181, 128, 90, 62, 46, 30, 22, 14, 10, 6,
];
/** A box or a signpost is drawn as fast as any bake of it. */
const LEAST_TRIANGLES = 64;
/** Under this, placing a copy costs more than drawing it. */
const LEAST_COST = 24;
/** Each bake of a detailed source takes long to judge, so its chain ends sooner. */
const DETAILED_TRIANGLES = 8000;
const LEAST_DETAILED_COST = 64;
/** Of the error. A mesh level this near to the source is baked in its place. */
const STAND_IN_ERROR = 0.25;
/** Finer maps than these are too large, so such a proxy is first tried with texels a little wider than pixels. */
const HUGE_PX = 1448;
const MOST_MAGNIFICATION = 1.2;
/** A bake that fails at its own size is tried at this many smaller ones. */
const LATER_TRIES = 2;
/** A bake over the ceiling is dropped when one within it follows by this many times its error. */
const SOON_AFTER = 2;

/**
 * Bakes for a region whose mesh levels are done, with errors up to `mostError`. At each size the cheapest kind is made
 * only if it would pay, and kept only if it passes in pictures.
 */
export function bakeLevels(region: Region, mostError: number, options: ChainOptions): Level[] {
  const { look, modelRadius, tolerance, depth } = options;
  const partAt = partRegion(region, options);
  const { bakeable, getTree } = partAt(0);
  if (countTriangles(bakeable) <= LEAST_TRIANGLES) return [];
  const diameter = 2 * measureRadius(bakeable, measureBounds(bakeable));
  if (diameter === 0) return [];
  const judge = new Judge(getTree(), look, {
    modelRadius,
    tolerance,
    ...chooseEffort(countTriangles(bakeable), depth),
  });
  const bakers: Baker[] = [offerProxies(getTree(), look), offerImpostors(look)];
  const levels: Level[] = [];

  const leastCost = countTriangles(bakeable) > DETAILED_TRIANGLES ? LEAST_DETAILED_COST : LEAST_COST;
  let last: (Verdict & { subject: Subject }) | undefined;

  for (const [rung, sizePx] of SIZES_PX.entries()) {
    const error = diameter / sizePx;
    if (error > mostError) break;
    const restCost = costOf({ primitives: toPrimitives(partAt(error).rest) }, sizePx);
    const meshCost = costAt(region.tree, error, false) - restCost;
    const pixelSizes = SIZES_PX.slice(rung, rung + 1 + LATER_TRIES).map((px) => diameter / px);
    if (sizePx >= HUGE_PX) pixelSizes.unshift(error / MOST_MAGNIFICATION);
    const standIn = partAt(STAND_IN_ERROR * error);
    if (countTriangles(standIn.bakeable) === 0) break;
    const getStandIn = standIn.getTree;
    for (const baker of bakers) {
      const cost = Math.min(costAt(region.tree, error, true), ...levels.map((level) => costOf(level, sizePx)));
      if (cost <= leastCost) return levels;
      for (const offer of baker({ error, sizePx, mostCost: PAYING_SHARE * cost - restCost, meshCost, getStandIn })) {
        const verdict = measureOffer(offer, { judge, pixelSizes, meshCost, finer: last?.subject });
        if (!verdict) continue;
        const isWithinCeiling = ({ score }: Verdict): boolean => score * tolerance <= 1;
        if (last && !isWithinCeiling(last) && isWithinCeiling(verdict) && verdict.error <= SOON_AFTER * last.error)
          levels.pop();
        const primitives = toPrimitives(orderForCache(partAt(verdict.error).rest, look.materials));
        levels.push({ kind: offer.bake.kind, error: verdict.error, primitives, bake: offer.bake });
        last = { ...verdict, subject: offer.subject };
        break;
      }
    }
  }
  return levels;
}

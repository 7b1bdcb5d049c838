import type { Baker, Offer } from './bake-order';
import { chooseEffort, type ChainOptions } from './level-chain';
import { costAt, costOf, leniencyFor, PAYING_SHARE } from './level-cost';
import type { Level } from './level-tree';
import { countTriangles, measureBounds, measureRadius } from './mesh/joined-mesh';
import { orderForCache, toPrimitives } from './mesh/to-primitives';
import { offerImpostors } from './offer-impostors';
import { Judge } from './picture/judge';
import { offerProxies } from './proxy/offer-proxies';
import type { Region } from './region';
import { partRegion } from './region-parts';

/** The region's diameters at which bakes are tried, most closely where the first proxy tends to be. Small ones fit impostors. */
const SIZES_PX = [
  2048, 1448, 1024, 860, 724, 608, 512, 430, 362, 304, 256, 215, 181, 128, 90, 62, 46, 30, 22, 14, 10, 6,
];
/** A box or a signpost is drawn as fast as any bake of it. */
const LEAST_TRIANGLES = 64;
/** Under this, placing a copy costs more than drawing it. */
const LEAST_COST = 24;
/** Of the error. A mesh level this near to the source is baked in its place. */
const STAND_IN_ERROR = 0.25;
/** A proxy that lies well within its error is first tried with its texels this many pixels wide. */
const MOST_MAGNIFICATION = 1.2;
const MAGNIFIED_DISTANCE = 0.85;
/** A bake that fails at its own size is tried at this many smaller ones. */
const LATER_TRIES = 2;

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

  const measure = ({ bake, subject, leastError }: Offer, rung: number, meshCost: number): number | undefined => {
    let finer: { size: number; score: number } | undefined;
    const sizesPx = SIZES_PX.slice(rung, rung + 1 + LATER_TRIES);
    if (leastError * sizesPx[0] < MAGNIFIED_DISTANCE * diameter) sizesPx.unshift(sizesPx[0] * MOST_MAGNIFICATION);
    for (const sizePx of sizesPx) {
      const size = diameter / sizePx;
      const score = judge.score(subject, size, leniencyFor(bake, meshCost));
      if (score > 1) finer = { size, score };
      else
        return Math.max(leastError, finer ? size * (finer.size / size) ** ((1 - score) / (finer.score - score)) : size);
    }
  };

  for (const [rung, sizePx] of SIZES_PX.entries()) {
    const error = diameter / sizePx;
    if (error > mostError) break;
    const restCost = costOf({ primitives: toPrimitives(partAt(error).rest) }, sizePx);
    const meshCost = costAt(region.tree, error, false) - restCost;
    const getStandIn = partAt(STAND_IN_ERROR * error).getTree;
    for (const baker of bakers) {
      const cost = Math.min(costAt(region.tree, error, true), ...levels.map((level) => costOf(level, sizePx)));
      if (cost <= LEAST_COST) return levels;
      for (const offer of baker({ error, sizePx, mostCost: PAYING_SHARE * cost - restCost, meshCost, getStandIn })) {
        const measured = measure(offer, rung, meshCost);
        if (measured === undefined) continue;
        const primitives = toPrimitives(orderForCache(partAt(measured).rest, look.materials));
        levels.push({ kind: offer.bake.kind, error: measured, primitives, bake: offer.bake });
        break;
      }
    }
  }
  return levels;
}

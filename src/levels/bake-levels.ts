import type { Baker } from './bake-order';
import { chooseEffort, type ChainOptions } from './level-chain';
import { Costs, PAYING_SHARE } from './level-cost';
import { MOST_DISTANCE_IN_ERRORS, type Level } from './level-tree';
import { measureOffer } from './measure-offer';
import { countTriangles, measureBounds, measureRadius } from './mesh/joined-mesh';
import { orderForCache, toPrimitives } from './mesh/to-primitives';
import type { TriangleTree } from './mesh/triangle-tree';
import { MANY_COPIES, offerImpostors } from './offer-impostors';
import { Judge } from './picture/judge';
import { pictureMesh, type Subject } from './picture/picture-mesh';
import { offerProxies } from './proxy/offer-proxies';
import type { Region } from './region';
import { partRegion } from './region-parts';
import { Retrial } from './retrial';
import type { Primitive } from './source-model';

/** The region's diameters at which bakes are tried: closest where the first proxy tends to be, then to fit impostors. */
const SIZES_PX = [
  2048, 1448, 1024, 860, 724, 608, 512, 430, 362, 304, 256, 215, 181, 128, 90, 62, 46, 30, 22, 14, 10, 6,
];
/** A box or a signpost is drawn as fast as any bake of it. */
const LEAST_TRIANGLES = 64;
/** Under this, placing a copy costs more than drawing it. */
const LEAST_COST = 24;
/** Cards are placed many at a time, so a crowd's chain goes on to an impostor. */
const LEAST_CROWD_COST = 12;
/** Each bake of a detailed source takes long to judge, so its chain ends sooner. */
const DETAILED_TRIANGLES = 8000;
const LEAST_DETAILED_COST = 64;
/** Of the error. A mesh level this near to the source is baked in its place. */
const REDUCED_ERROR = 0.25;
/** Finer maps than these are too large, so such a proxy is first tried with texels a little wider than pixels. */
const MAGNIFIED_PX = 1448;
const MOST_MAGNIFICATION = 1.2;
/** A region this large is baked only up to this size, and a fine mesh level is taken for its source. */
const HUGE_TRIANGLES = 500_000;
const MOST_HUGE_PX = 362;
/** Deeper or larger parts of a model would take too long, so they get only proxies of flat-sided things. */
const MOST_INTRICATE_DEPTH = 1;
const MOST_INTRICATE_TRIANGLES = 100_000;
/** A bake that fails at its own size is tried at this many smaller ones. */
const LATER_TRIES = 2;
/** An impostor that passes only at this many times the error asked for is late. */
const LATE_ERROR = 1.3;
/** Levels are judged again down to this size. Meshes are only from the next one down, where a bake can follow any. */
const LEAST_RETRIAL_PX = 14;
const MOST_MESH_RETRIAL_PX = 181;
/** Of a cost, so that one bake may follow another of as many triangles. */
const ROUNDING = 1e-6;

/**
 * Bakes for a region whose mesh levels are done, with errors up to `mostError`. At each size the cheapest kind is made
 * only if it would pay or the level before has stopped passing, and kept only if it passes in pictures.
 */
export function bakeLevels(region: Region, mostError: number, options: ChainOptions): Level[] {
  const { appearance, modelRadius, tolerance, depth } = options;
  const partAt = partRegion(region, options);
  const costs = new Costs(appearance.materials);
  const sourceCost = costs.at(region.tree, 0, false);
  const isHuge = sourceCost > HUGE_TRIANGLES;
  const isHasty = depth > MOST_INTRICATE_DEPTH || (depth > 0 && sourceCost > MOST_INTRICATE_TRIANGLES);
  const leastError = isHuge ? (2 * region.tree.radius) / MOST_HUGE_PX : 0;
  const { bakeable, rest, getTree } = partAt(REDUCED_ERROR * leastError);
  if (countTriangles(bakeable) <= LEAST_TRIANGLES) return [];
  const diameter = 2 * measureRadius(bakeable, measureBounds(bakeable));
  if (diameter === 0) return [];
  const judge = new Judge(getTree(), appearance, {
    modelRadius,
    tolerance,
    ...chooseEffort(countTriangles(bakeable), depth),
  });
  const bakers: Baker[] = [offerProxies(getTree(), appearance, isHasty)];
  if (!isHasty) bakers.push(offerImpostors(appearance, options.copies, options.impostorShare));
  const levels: Level[] = [];

  const hasRest = countTriangles(rest) > 0;
  const restAt = (error: number): Primitive[] =>
    hasRest ? toPrimitives(orderForCache(partAt(error).rest, appearance.materials)) : [];
  const leastCost =
    countTriangles(bakeable) > DETAILED_TRIANGLES
      ? LEAST_DETAILED_COST
      : options.copies >= MANY_COPIES
        ? LEAST_CROWD_COST
        : LEAST_COST;
  const retrial = new Retrial(judge);
  let last: { level: Level; subject: Subject } | undefined;
  const isStaleAt = (error: number, sizePx: number): boolean => {
    if (sizePx < LEAST_RETRIAL_PX) return false;
    if (last && costs.of(last.level, sizePx) <= costs.at(region.tree, error, false))
      return retrial.fails(last.level.error, () => last!.subject, error);
    if (isHasty || sizePx > MOST_MESH_RETRIAL_PX) return false;
    const mesh = partAt(error);
    const getSubject = (): Subject => pictureMesh(mesh.getTree(), appearance);
    return countTriangles(mesh.bakeable) > 0 && retrial.fails(mesh.error, getSubject, error);
  };

  for (const [rung, sizePx] of SIZES_PX.entries()) {
    const error = diameter / sizePx;
    if (error < leastError) continue;
    if (error > mostError) break;
    const restCost = costs.of({ primitives: restAt(error) }, sizePx);
    const [before, isStale] = [last, isStaleAt(error, sizePx)];
    // A level that fails saves nothing, and is no model for a bake.
    const meshCost = (isStale ? sourceCost : costs.at(region.tree, error, false)) - restCost;
    const pixelSizes = SIZES_PX.slice(rung, rung + 1 + LATER_TRIES).map((px) => diameter / px);
    if (sizePx >= MAGNIFIED_PX) pixelSizes.unshift(error / MOST_MAGNIFICATION);
    const getReduced = (): TriangleTree => {
      const reduced = partAt(REDUCED_ERROR * (isStale ? leastError : error));
      return countTriangles(reduced.bakeable) > 0 ? reduced.getTree() : getTree();
    };
    for (const baker of bakers) {
      const cost = Math.min(costs.at(region.tree, error, true), ...levels.map((level) => costs.of(level, sizePx)));
      const mustReplace = isStale && last === before;
      if (cost <= leastCost && !mustReplace) break;
      const mostCost = (mustReplace ? 1 + ROUNDING : PAYING_SHARE) * cost - restCost;
      for (const offer of baker({ error, sizePx, mostCost, meshCost, getReduced })) {
        const measured = measureOffer(offer, judge, pixelSizes);
        if (measured === undefined) continue;
        const primitives = restAt(measured);
        const { bake } = offer;
        const isShell = bake.kind === 'proxy' && !bake.cutOut && !hasRest;
        levels.push({
          kind: bake.kind,
          error: measured,
          primitives,
          bake,
          ...(isShell && { shapeError: Math.min(measured, MOST_DISTANCE_IN_ERRORS * offer.leastError) }),
        });
        last = { level: levels.at(-1)!, subject: offer.subject };
        // The next offer is finer, and may pass where this one is late.
        if (bake.kind === 'proxy' || measured <= LATE_ERROR * error) break;
      }
    }
  }
  return levels;
}

import { boxRadius } from '../core/box';
import { chainOf } from '../levels/level-tree';
import type { Summary } from './jobs/summary-job';
import { joinRanges } from './make/part-ranges';
import { centerOf, groupInSpace, joinBoxes, ZERO } from './make/space';
import type { Settings } from './settings';
import { listRegions, type BuiltLevel, type BuiltRegion } from './write/built-region';
import { roundUp } from './write/write-tree';

const MOST_CHILDREN = 6;
/** In tiles' worth of triangles. Regions that cannot be made smaller than this get a parent without levels. */
const MOST_SUMMARY_TILES = 8;
/** What one more tile to fetch and draw is worth, in triangles. */
const TILE_COST = 500;

interface Drawn {
  region: BuiltRegion;
  level: BuiltLevel;
}

/** Puts regions under one tree, whose new nodes get coarse levels from `summarize`. */
export async function gather(
  regions: BuiltRegion[],
  settings: Settings,
  summarize: (summary: Summary) => Promise<BuiltRegion>,
): Promise<BuiltRegion> {
  if (regions.length === 1) return regions[0];
  const depth = Math.ceil(Math.log(regions.length) / Math.log(MOST_CHILDREN) - 1e-9);
  const groupCount = Math.ceil(regions.length / MOST_CHILDREN ** (depth - 1));
  const groups = groupInSpace(regions, groupCount, ({ bounds }) => centerOf(bounds));
  const children = await Promise.all(groups.map((group) => gather(group, settings, summarize)));
  const firstPart = Math.min(...children.map((child) => child.firstPart));
  const bounds = joinBoxes(children.map((child) => child.bounds));
  const parent: BuiltRegion = {
    bounds,
    radius: roundUp(boxRadius(bounds)),
    origin: ZERO,
    sourceTriangles: children.reduce((sum, child) => sum + child.sourceTriangles, 0),
    firstPart,
    partRanges: joinRanges(
      children.flatMap((child) => child.partRanges.map((part) => part + child.firstPart - firstPart)),
    ),
    levels: [],
    children,
  };
  const cut = chooseCut(parent, settings.tileTriangles);
  if (settings.ratios || countTriangles(cut) > MOST_SUMMARY_TILES * settings.tileTriangles) return parent;

  const pieces = cut.map(({ region, level }) => {
    const { origin, copies } = region;
    return { mesh: level.mesh!, origin, copies, firstPart: region.firstPart - firstPart };
  });
  const summary = await summarize({
    pieces,
    bounds,
    error: cut.reduce((most, { level }) => Math.max(most, level.error), 0),
  });
  const meanError =
    cut.reduce((sum, { region, level }) => sum + level.meanError! * region.sourceTriangles, 0) / parent.sourceTriangles;
  const levels = keepPaying(summary.levels, parent).map((level) =>
    level.bake ? level : { ...level, meanError: Math.min(level.error, roundUp(level.meanError! + meanError)) },
  );
  const grown = joinBoxes([bounds, summary.bounds]);
  return {
    ...parent,
    bounds: grown,
    radius: roundUp(boxRadius(grown)),
    origin: summary.origin,
    levels,
    children: children.map((child) => endChains(child, levels)),
  };
}

/** The finest mesh levels of one error that together fit in a tile, or else the coarsest. */
function chooseCut(root: BuiltRegion, tileTriangles: number): Drawn[] {
  const errors = listRegions(root).flatMap(({ levels }) => levels.map(({ error }) => error));
  let cut = listDrawn(root, Infinity, false);
  for (const error of [...new Set(errors)].sort((a, b) => b - a)) {
    const finer = listDrawn(root, error, false);
    if (countTriangles(finer) > tileTriangles) break;
    cut = finer;
  }
  return cut;
}

/** A level that costs more than what is drawn without it is dropped when it is a bake, and otherwise spare. */
function keepPaying(levels: BuiltLevel[], parent: BuiltRegion): BuiltLevel[] {
  const coarsest = chainOf(levels, true).at(-1);
  const first = levels.findIndex((level) => {
    const below = listDrawn(parent, level.error, true);
    return (
      level === coarsest ||
      (!level.spare && level.triangles + TILE_COST < countTriangles(below) + TILE_COST * below.length)
    );
  });
  return levels.flatMap((level, at) => (at >= first ? level : level.bake ? [] : { ...level, spare: true }));
}

/** Drops the levels that are never reached, since one of the `above` takes over first. */
function endChains(region: BuiltRegion, above: BuiltLevel[]): BuiltRegion {
  const endOf = (withBakes: boolean): number => chainOf(above, withBakes)[0]?.error ?? Infinity;
  const levels = region.levels.filter(({ error, spare }) => error < endOf(!spare));
  return { ...region, levels, children: region.children.map((child) => endChains(child, above)) };
}

/** What is drawn of a region while `error` is allowed. */
export function listDrawn<Region extends { levels: BuiltLevel[]; children: Region[] }>(
  region: Region,
  error: number,
  withBakes: boolean,
): { region: Region; level: BuiltLevel }[] {
  const level = chainOf(region.levels, withBakes).findLast((level) => level.error <= error);
  return level ? [{ region, level }] : region.children.flatMap((child) => listDrawn(child, error, withBakes));
}

function countTriangles(drawn: Drawn[]): number {
  return drawn.reduce((sum, { level }) => sum + level.triangles, 0);
}

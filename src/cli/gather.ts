import { boxCenter, boxRadius } from '../core/box';
import { chainOf } from '../levels/level-tree';
import { chooseCut, countCutTriangles, cutAt, errorOfCut } from './cut';
import type { Summary } from './jobs/summary-job';
import { joinRanges } from './make/part-ranges';
import { groupInSpace, joinBoxes, ZERO } from './make/space';
import type { Settings } from './settings';
import { listRegions, type BuiltLevel, type BuiltRegion } from './write/built-region';
import { roundUp } from './write/write-tree';

const MOST_CHILDREN = 6;
/**
 * A parent's levels are made from its children's finest, up to this size. What a coarser start has lost, such as the
 * bulk of small things, would be missing from the pictures that the levels are judged against.
 */
const SUMMARY_SOURCE_TRIANGLES = 250_000;
/** In tiles' worth of triangles. Regions that cannot be made smaller than this get a parent without levels. */
const MOST_SUMMARY_TILES = 8;
/** What one more tile to fetch and draw is worth, in triangles. */
const TILE_COST = 500;

export interface Gathering {
  settings: Settings;
  /** Nothing when the regions can have no levels in common. */
  summarize: (summary: Summary) => Promise<BuiltRegion | undefined>;
  /** True when the regions are all that there is, so that the root has no border. */
  isWhole: boolean;
}

/** Puts regions under one tree, whose new nodes get coarse levels from `summarize`. */
export async function gather(
  regions: BuiltRegion[],
  { settings, summarize, isWhole }: Gathering,
): Promise<BuiltRegion> {
  if (regions.length === 1) return regions[0];
  const depth = Math.ceil(Math.log(regions.length) / Math.log(MOST_CHILDREN) - 1e-9);
  const groupCount = Math.ceil(regions.length / MOST_CHILDREN ** (depth - 1));
  const groups = groupInSpace(regions, groupCount, ({ bounds }) => boxCenter(bounds));
  const children = await Promise.all(groups.map((group) => gather(group, { settings, summarize, isWhole: false })));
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
  const leastTriangles = countCutTriangles(cutAt(parent, Infinity, false));
  if (settings.ratios || leastTriangles > MOST_SUMMARY_TILES * settings.tileTriangles) return parent;

  const cut = chooseCut(keepTop(parent), SUMMARY_SOURCE_TRIANGLES);
  const pieces = cut.map(({ region, level }) => {
    const { origin, copies } = region;
    return { mesh: level.mesh!, origin, copies, firstPart: region.firstPart - firstPart };
  });
  const borders = isWhole ? [] : listRegions(parent).flatMap(({ border }) => border ?? []);
  const summary = await summarize({ pieces, bounds, borders, error: errorOfCut(cut) });
  if (!summary) return parent;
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

/** Without what lies under a region that has levels, as each region there has its own crops of the images. */
function keepTop(region: BuiltRegion): BuiltRegion {
  return { ...region, children: region.levels.length > 0 ? [] : region.children.map(keepTop) };
}

/** The parent takes over where it stays cheaper than its children. Before that, bakes are dropped and meshes spare. */
function keepPaying(levels: BuiltLevel[], parent: BuiltRegion): BuiltLevel[] {
  const chain = chainOf(levels, true);
  const lastDearer = chain.slice(0, -1).findLastIndex((level, at) => {
    const below = cutAt(parent, chain[at + 1].error, true);
    return level.triangles + TILE_COST >= countCutTriangles(below) + TILE_COST * below.length;
  });
  const first = levels.indexOf(chain[lastDearer + 1]);
  return levels.flatMap((level, at) => (at >= first ? level : level.bake ? [] : { ...level, spare: true }));
}

/** Drops the levels that are never reached, since one of the `above` takes over first. */
function endChains(region: BuiltRegion, above: BuiltLevel[]): BuiltRegion {
  const [meshEnd, bakeEnd] = [false, true].map((withBakes) => chainOf(above, withBakes)[0]?.error ?? Infinity);
  const levels = region.levels.flatMap((level) => {
    if (!level.spare && level.error < bakeEnd) return level;
    return !level.bake && level.error < meshEnd ? { ...level, spare: true } : [];
  });
  return { ...region, levels, children: region.children.map((child) => endChains(child, above)) };
}

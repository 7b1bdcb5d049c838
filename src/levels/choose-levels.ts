import { boxCenter, growBox, growBoxByPoints } from '../core/box';
import { bakeLevels } from './bake-levels';
import type { ChainOptions } from './level-chain';
import { Costs } from './level-cost';
import { type Level, type LevelTree } from './level-tree';
import type { Region } from './region';

/** A region's bakes end where its parent is this many pixels across, and can do as well in one draw. */
const PARENT_PX = 128;
/** A bake is worth its memory when it serves at least this range of errors before the next takes over. */
const LEAST_ERROR_STEP = 1.2;

/** Adds bakes to a tree of mesh levels, from the leaves up, and marks the mesh levels that they undercut. */
export function addBakes(region: Region, options: ChainOptions, mostError = Infinity): void {
  const { tree, children } = region;
  for (const child of children)
    addBakes(child, { ...options, depth: options.depth + 1 }, Math.min(mostError, (2 * tree.radius) / PARENT_PX));
  const candidates = [...tree.levels, ...bakeLevels(region, mostError, options)].sort((a, b) => a.error - b.error);
  const chosen = chooseCheapest(candidates, tree, new Costs(options.appearance.materials));
  tree.levels = candidates;
  keepLevels(tree, (level) => chosen.includes(level));
  if (chosen.length > 0) for (const child of tree.children) endChains(child, chosen[0].error);
  fitBounds(tree);
}

/** Of levels by rising error, those that cost less than whatever is drawn without them. */
function chooseCheapest(levels: Level[], tree: LevelTree, costs: Costs): Level[] {
  const chosen: Level[] = [];
  for (const level of levels) {
    const sizePx = (2 * tree.radius) / level.error;
    const last = chosen.at(-1);
    const costWithout = last
      ? costs.of(last, sizePx)
      : tree.children.length > 0
        ? costs.at({ ...tree, levels: [] }, level.error, true)
        : Infinity;
    // A bake that saves nothing was made because the one before stops passing.
    const cost = costs.of(level, sizePx);
    if (level.bake ? cost > costWithout : cost >= costWithout) continue;
    if (last?.bake && level.error < last.error * LEAST_ERROR_STEP) chosen.pop();
    chosen.push(level);
  }
  return chosen;
}

/** Other bakes are dropped, and other mesh levels become spare. */
function keepLevels(tree: LevelTree, isKept: (level: Level) => boolean): void {
  tree.levels = tree.levels.flatMap((level) => (isKept(level) ? level : level.bake ? [] : { ...level, spare: true }));
}

/** A region above takes over at `error`. */
function endChains(tree: LevelTree, error: number): void {
  keepLevels(tree, (level) => level.error <= error && !(level.bake && level.error === error));
  for (const child of tree.children) endChains(child, error);
}

/** A proxy's corners may lie a little outside its source. */
function fitBounds(tree: LevelTree): void {
  const corners = listProxyCorners(tree);
  const before = boxCenter(tree.bounds);
  for (const child of tree.children) growBox(tree.bounds, child.bounds);
  for (const points of corners) growBoxByPoints(tree.bounds, points);
  const center = boxCenter(tree.bounds);
  const distanceTo = (points: ArrayLike<number>, at: number): number =>
    Math.hypot(...center.map((middle, axis) => points[at + axis] - middle));
  tree.radius += distanceTo(before, 0);
  for (const points of corners)
    for (let at = 0; at < points.length; at += 3) tree.radius = Math.max(tree.radius, distanceTo(points, at));
}

function listProxyCorners({ levels, children }: LevelTree): Float32Array[] {
  const own = levels.flatMap(({ bake }) => (bake?.kind === 'proxy' ? [bake.attributes.position.array] : []));
  return [...own, ...children.flatMap(listProxyCorners)];
}

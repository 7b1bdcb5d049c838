import { chainOf } from '../levels/level-tree';
import type { TileLevel } from '../levels/tileset/format';
import { listRegions } from './write/built-region';

interface Tree<Region> {
  levels: TileLevel[];
  children: Region[];
}

/** Levels that together stand for a region. */
export type Cut<Region> = { region: Region; level: TileLevel }[];

/** What is drawn of a region while `error` is allowed. */
export function cutAt<Region extends Tree<Region>>(region: Region, error: number, withBakes: boolean): Cut<Region> {
  const level = chainOf(region.levels, withBakes).findLast((level) => level.error <= error);
  return level ? [{ region, level }] : region.children.flatMap((child) => cutAt(child, error, withBakes));
}

/** The finest mesh levels of one error that together have at most `mostTriangles`, or else the coarsest. */
export function chooseCut<Region extends Tree<Region>>(root: Region, mostTriangles: number): Cut<Region> {
  const errors = listRegions(root).flatMap(({ levels }) => levels.map(({ error }) => error));
  let cut = cutAt(root, Infinity, false);
  for (const error of [...new Set(errors)].sort((a, b) => b - a)) {
    const finer = cutAt(root, error, false);
    if (countCutTriangles(finer) > mostTriangles) break;
    cut = finer;
  }
  return cut;
}

export function countCutTriangles(cut: Cut<unknown>): number {
  return cut.reduce((sum, { level }) => sum + level.triangles, 0);
}

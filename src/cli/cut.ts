import { chainOf } from '../levels/level-tree';
import type { TileLevel } from '../formats/tileset/format';
import { listRegions } from './write/built-region';

const MOST_DECODED_BYTES = 256e6;

interface Tree<Region> {
  levels: TileLevel[];
  children: Region[];
}

/** Levels that together stand for a region. */
export type Cut<Region> = { region: Region; level: TileLevel }[];

/** What is drawn of a region while `error` is allowed. */
export function cutAt<Region extends Tree<Region>>(region: Region, error: number, withBakes: boolean): Cut<Region> {
  const chain = chainOf(region.levels, withBakes);
  const level = chain.findLast((level) => level.error <= error) ?? (region.children.length === 0 && chain[0]);
  return level ? [{ region, level }] : region.children.flatMap((child) => cutAt(child, error, withBakes));
}

/**
 * The finest mesh levels of one error, under a region, that together have at most `mostTriangles` and fit in memory
 * with their images; or else the coarsest.
 */
export function chooseCut<Region extends Tree<Region>>({ children }: Region, mostTriangles: number): Cut<Region> {
  const cutChildrenAt = (error: number): Cut<Region> => children.flatMap((child) => cutAt(child, error, false));
  const errors = children.flatMap(listRegions).flatMap(({ levels }) => levels.map(({ error }) => error));
  let cut = cutChildrenAt(Infinity);
  for (const error of [...new Set(errors)].sort((a, b) => b - a)) {
    const finer = cutChildrenAt(error);
    if (countCutTriangles(finer) > mostTriangles || countDecodedBytes(finer) > MOST_DECODED_BYTES) break;
    cut = finer;
  }
  return cut;
}

/** The largest among its levels. */
export function errorOfCut(cut: Cut<unknown>): number {
  return cut.reduce((most, { level }) => Math.max(most, level.error), 0);
}

export function countCutTriangles(cut: Cut<unknown>): number {
  return cut.reduce((sum, { level }) => sum + level.triangles, 0);
}

function countDecodedBytes(cut: Cut<unknown>): number {
  const images = new Map(cut.flatMap(({ level }) => level.images ?? []).map((image) => [image.uri, image]));
  return [...images.values(), ...cut.map(({ level }) => level)].reduce(
    (sum, { decodedBytes }) => sum + decodedBytes,
    0,
  );
}

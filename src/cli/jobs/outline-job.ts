import { emptyBox, growBoxByPoints, type Box } from '../../core/box';
import { listOpenEdges } from '../make/edges';
import { flatten } from '../make/flatten';
import { chooseGrids, type Grids } from '../make/grid';
import { loadInput } from '../make/load-input';
import { Palette } from '../make/palette';
import type { Surroundings } from '../read/surroundings';
import type { Store } from '../write/store';

/** Where a file's surfaces end, and so may go on in another file. */
export interface Outline extends Grids {
  /** A file of points: the start and the end of each edge. */
  edges: string;
  bounds: Box;
}

/** Compression leaves a vertex up to this many steps of the border's grid from its twin in the next file. */
const TOLERANCE_STEPS = 8;

/** Nothing for a file whose surfaces are all closed. */
export async function buildOutline(
  path: string,
  surroundings: Surroundings,
  store: Store,
): Promise<Outline | undefined> {
  const { others, origin } = await loadInput(path, surroundings);
  const primitives = flatten(others, origin, new Palette());
  const ends = listOpenEdges(primitives, origin);
  if (ends.length === 0) return;
  return { edges: store.putPoints(ends), bounds: growBoxByPoints(emptyBox(), ends), ...chooseGrids(primitives) };
}

/** Points of two outlines that are nearer than this count as one. */
export function toleranceOf(first: Outline, second: Outline): number {
  return TOLERANCE_STEPS * 2 ** Math.min(first.borderExponent, second.borderExponent);
}

export function mayTouch(first: Outline, second: Outline): boolean {
  const tolerance = toleranceOf(first, second);
  const isBefore = ({ bounds: low }: Outline, { bounds: high }: Outline): boolean =>
    low[3] + tolerance < high[0] || low[4] + tolerance < high[1] || low[5] + tolerance < high[2];
  return !isBefore(first, second) && !isBefore(second, first);
}

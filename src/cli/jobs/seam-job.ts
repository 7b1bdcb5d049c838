import { concatenate, hashEdge, hashPoint } from '../make/edges';
import { snap } from '../make/grid';
import { PointGrid } from '../make/point-grid';
import type { Store } from '../write/store';
import { toleranceOf, type Outline } from './outline-job';

/** Two files of points: a file's vertices where other files go on, and where each must lie to meet them exactly. */
export interface Seam {
  from: string;
  to: string;
}

/** A point as one of the files that meet there has it. */
interface Twin {
  point: Float64Array;
  outline: Outline;
}

/**
 * Finds the edges of an outline along which a neighbour's runs the other way. A second copy of the same surface runs
 * the same way, and so makes no seam.
 */
export function findSeam(outline: Outline, neighbours: Outline[], store: Store): Seam | undefined {
  const ends = store.getPoints(outline.edges);
  const grid = new PointGrid(ends, toleranceOf(outline, outline));
  const hashOwnEdge = (start: number, end: number): number => hashEdge(hashPoint(ends, start), hashPoint(ends, end));
  const twins = new Map<number, Twin[]>();
  const reversed = new Map<number, [start: number, end: number]>();

  for (const neighbour of neighbours) {
    const others = store.getPoints(neighbour.edges);
    const findOwn = (at: number): number => {
      const own = grid.find(others, at, toleranceOf(outline, neighbour));
      if (own < 0) return own;
      if (!twins.has(own)) twins.set(own, [{ point: ends.slice(own, own + 3), outline }]);
      twins.get(own)!.push({ point: others.slice(at, at + 3), outline: neighbour });
      return own;
    };
    for (let at = 0; at < others.length; at += 6) {
      const [end, start] = [findOwn(at), findOwn(at + 3)];
      if (start >= 0 && end >= 0) reversed.set(hashOwnEdge(start, end), [start, end]);
    }
  }

  const shared = new Set<number>();
  for (let at = 0; at < ends.length; at += 6)
    for (const own of reversed.get(hashOwnEdge(at, at + 3)) ?? []) shared.add(own);
  if (shared.size === 0) return;
  const meetings = [...shared].map((own) => twins.get(own)!);
  return {
    from: store.putPoints(concatenate(meetings.map(([{ point }]) => point))),
    to: store.putPoints(concatenate(meetings.map(agreeOnPoint))),
  };
}

/** The same in any order, as each file's job works it out alone, and on a grid that each file can store. */
function agreeOnPoint(twins: Twin[]): Float64Array {
  const agreed = Float64Array.from([0, 1, 2], (axis) => Math.min(...twins.map(({ point }) => point[axis])));
  const harmless = Math.min(...twins.map(({ outline }) => outline.borderExponent));
  snap(agreed, Math.max(harmless, ...twins.map(({ outline }) => outline.exponent)));
  return agreed;
}

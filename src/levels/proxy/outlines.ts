import type { Grid } from './cover-cells';

export type Point = [x: number, y: number];

/** Its rim must be empty. */
export interface Mask extends Grid {
  cells: Uint8Array;
}

/** An anticlockwise outline, then the holes in it. */
export type Polygon = Point[][];

/** In cells. It takes the stairs out of a slanted edge. */
const STRAIGHTNESS = 1.5;
/** In cells. Smaller holes are filled. */
const LEAST_HOLE_AREA = 3;

/** The filled areas of a mask, as polygons with few corners. */
export function traceOutlines(mask: Mask): Polygon[] {
  const loops = traceLoops(mask).map((points) => ({ points, area: measureArea(points) }));
  const outlines = loops.filter(({ area }) => area > 0).sort((a, b) => a.area - b.area);
  const polygons = outlines.map(({ points }) => [straighten(points)]);
  for (const { points, area } of loops) {
    if (area > -LEAST_HOLE_AREA) continue;
    const around = outlines.findIndex((outline) => encloses(outline.points, points[0][0] - 0.5, points[0][1] + 0.5));
    polygons[around]?.push(straighten(points));
  }
  return polygons;
}

/** Walks each border with the filled cells on its left, starting rightwards along the bottom of a cell. */
function traceLoops({ cells, width }: Mask): Point[][] {
  const steps = [1, width, -1, -width];
  /** From a grid corner, the cell ahead and to the left for each heading. */
  const aheadLeft = [0, -1, -1 - width, -width];
  const walked = new Uint8Array(cells.length);
  const loops: Point[][] = [];
  for (let start = width; start < cells.length; start++) {
    if (!cells[start] || cells[start - width] || walked[start]) continue;
    const loop: Point[] = [];
    let corner = start;
    let heading = 0;
    do {
      if (heading === 0) walked[corner] = 1;
      corner += steps[heading];
      const turn = !cells[corner + aheadLeft[heading]] ? 1 : cells[corner + aheadLeft[(heading + 3) % 4]] ? 3 : 0;
      if (turn) loop.push([corner % width, Math.floor(corner / width)]);
      heading = (heading + turn) % 4;
    } while (corner !== start || heading !== 0);
    loops.push(loop);
  }
  return loops;
}

/** Douglas and Peucker's method, from two points far apart, which are true corners. Even a thin strip keeps four. */
function straighten(loop: Point[]): Point[] {
  const at = (index: number): Point => loop[index % loop.length];
  const farthest = (from: number, to: number, measure: (point: Point) => number): number => {
    let best = from;
    for (let index = from + 1; index < to; index++) if (measure(at(index)) > measure(at(best))) best = index;
    return best;
  };
  const distanceFrom =
    ([x, y]: Point) =>
    (point: Point): number =>
      (point[0] - x) ** 2 + (point[1] - y) ** 2;
  const refine = (from: number, to: number, tolerance: number): Point[] => {
    const [[x, y], [toX, toY]] = [at(from), at(to)];
    const offLine = (point: Point): number => Math.abs((point[0] - x) * (toY - y) - (point[1] - y) * (toX - x));
    const worst = farthest(from, to, offLine);
    if (offLine(at(worst)) <= tolerance * Math.hypot(toX - x, toY - y)) return [at(from)];
    return [...refine(from, worst, STRAIGHTNESS), ...refine(worst, to, STRAIGHTNESS)];
  };
  const first = farthest(0, loop.length, distanceFrom(loop[0]));
  const second = farthest(first, first + loop.length, distanceFrom(at(first)));
  return [...refine(first, second, 0), ...refine(second, first + loop.length, 0)];
}

function measureArea(loop: Point[]): number {
  return loop.reduce((sum, [x, y], at) => sum + (loop.at(at - 1)![0] * y - x * loop.at(at - 1)![1]) / 2, 0);
}

function encloses(loop: Point[], x: number, y: number): boolean {
  const crossings = loop.filter((point, at) => point[0] > x && point[1] > y !== loop.at(at - 1)![1] > y);
  return crossings.length % 2 === 1;
}

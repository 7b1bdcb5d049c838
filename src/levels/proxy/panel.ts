import earcut from 'earcut';
import type { Faces } from '../mesh/faces';
import { dot, type Vector } from '../picture/view';
import { coverCells } from './cover-cells';
import { traceOutlines, type Mask, type Point } from './outlines';

/** A shell as one plane sees it. */
export interface PlaneSpace {
  normal: Vector;
  /** For each vertex, how far right, up and along the normal it lies. One unit is the tolerance, and a mask's cell. */
  points: Float64Array;
  indices: Uint32Array;
  faces: Faces;
}

/** The polygon that a group of triangles covers on a plane. */
export interface Panel {
  /** Its triangles, on the shell's own vertices. */
  indices: number[];
  touches: (vertex: number) => boolean;
  holds: (triangle: number) => boolean;
}

export const FRONT_COSINE = 0.2;
export const PARALLEL_COSINE = 0.998;
/** Of the area that faces the plane. With less of it parallel, the group is a curved surface. */
const LEAST_PARALLEL_SHARE = 0.6;
const RIM_CELLS = 2;
const MARGIN_CELLS = 0.5;

/** Nothing when the group is not flat, or when its polygon needs `mostTriangles` or more. */
export function cutPanel(space: PlaneSpace, group: number[], mostTriangles: number): Panel | undefined {
  const { normal, points, indices, faces } = space;
  if (mostTriangles <= 2) return;
  const cosineOf = (triangle: number): number => dot(normal, faces.normals, triangle * 3);
  const areaOf = (triangles: number[]): number => triangles.reduce((sum, triangle) => sum + faces.areas[triangle], 0);
  const fronts = group.filter((triangle) => cosineOf(triangle) > FRONT_COSINE);
  const parallel = fronts.filter((triangle) => cosineOf(triangle) > PARALLEL_COSINE);
  if (areaOf(parallel) <= LEAST_PARALLEL_SHARE * areaOf(fronts)) return;

  const { mask, left, bottom } = drawMask(space, fronts);
  const polygons = traceOutlines(mask);
  if (polygons.reduce((sum, loops) => sum + loops.flat().length + 2 * loops.length - 4, 0) >= mostTriangles) return;

  const vertexAt = ([x, y]: Point): number => findNearestVertex(space, fronts, x + left, y + bottom);
  const covers = (x: number, y: number): boolean =>
    x > left && x < left + mask.width && mask.cells[Math.floor(y - bottom) * mask.width + Math.floor(x - left)] === 1;
  const touches = (vertex: number): boolean => covers(points[vertex * 3], points[vertex * 3 + 1]);
  return {
    indices: polygons.flatMap((loops) =>
      triangulate(
        points,
        loops.map((loop) => loop.map(vertexAt)),
      ),
    ),
    touches,
    holds: (triangle) =>
      touches(indices[triangle * 3]) && touches(indices[triangle * 3 + 1]) && touches(indices[triangle * 3 + 2]),
  };
}

/** Parts a plane's triangles wherever a level or upright line passes between them, which keeps masks small. */
export function splitAtGaps(space: PlaneSpace, triangles: number[], axis = 0, isLastTry = false): number[][] {
  const { points, indices } = space;
  const corner = (triangle: number, at: number): number => points[indices[triangle * 3 + at] * 3 + axis];
  const [least, most] = measureSpan(space, triangles, axis).map(Math.floor);
  if (triangles.length === 0) return [];
  // For each cell, the farthest cell that a triangle starting in it reaches; then the number of its group.
  const cells = new Int32Array(most - least + 1).fill(-1);
  const starts = triangles.map((triangle) => {
    const [a, b, c] = [corner(triangle, 0), corner(triangle, 1), corner(triangle, 2)];
    const start = Math.floor(Math.min(a, b, c)) - least;
    cells[start] = Math.max(cells[start], Math.floor(Math.max(a, b, c)) - least);
    return start;
  });
  const groups: number[][] = [];
  for (let cell = 0, reach = -Infinity; cell < cells.length; cell++) {
    if (cells[cell] < 0) continue;
    if (cell > reach + 1) groups.push([]);
    reach = Math.max(reach, cells[cell]);
    cells[cell] = groups.length - 1;
  }
  if (groups.length === 1) return isLastTry ? [triangles] : splitAtGaps(space, triangles, 1 - axis, true);
  triangles.forEach((triangle, at) => groups[cells[starts[at]]].push(triangle));
  return groups.flatMap((group) => splitAtGaps(space, group, 1 - axis, true));
}

function measureSpan({ points, indices }: PlaneSpace, triangles: number[], axis: number): [number, number] {
  let [least, most] = [Infinity, -Infinity];
  for (const triangle of triangles) {
    for (let at = triangle * 3; at < triangle * 3 + 3; at++) {
      least = Math.min(least, points[indices[at] * 3 + axis]);
      most = Math.max(most, points[indices[at] * 3 + axis]);
    }
  }
  return [least, most];
}

function drawMask(space: PlaneSpace, triangles: number[]): { mask: Mask; left: number; bottom: number } {
  const spans = [0, 1].map((axis) => measureSpan(space, triangles, axis));
  // A quarter of a cell off, so that no edge of the group's own box runs through a centre or a border.
  const origin = spans.map(([least]) => least - RIM_CELLS - 0.25);
  const [width, height] = spans.map(([least, most]) => Math.ceil(most - least) + 2 * RIM_CELLS + 1);
  const mask = { width, height, cells: new Uint8Array(width * height) };
  const corners = new Float64Array(6);
  const fill = (row: number, start: number, end: number): void => {
    for (let cell = row * width + start; cell < row * width + end; cell++) mask.cells[cell] = 1;
  };
  for (const triangle of triangles) {
    for (let at = 0; at < 6; at++)
      corners[at] = space.points[space.indices[triangle * 3 + (at >> 1)] * 3 + (at & 1)] - origin[at & 1];
    coverCells(corners, MARGIN_CELLS, mask, fill);
  }
  return { mask, left: origin[0], bottom: origin[1] };
}

/** A traced corner is only as exact as the cells; the vertex nearest to it is the true one. */
function findNearestVertex({ points, indices }: PlaneSpace, triangles: number[], x: number, y: number): number {
  let nearest = 0;
  let nearestSquared = Infinity;
  for (const triangle of triangles) {
    for (let at = triangle * 3; at < triangle * 3 + 3; at++) {
      const squared = (points[indices[at] * 3] - x) ** 2 + (points[indices[at] * 3 + 1] - y) ** 2;
      if (squared >= nearestSquared) continue;
      nearest = indices[at];
      nearestSquared = squared;
    }
  }
  return nearest;
}

function triangulate(points: Float64Array, loops: number[][]): number[] {
  const vertices = loops.flat();
  let start = 0;
  const holeStarts = loops.slice(0, -1).map((loop) => (start += loop.length));
  const coordinates = vertices.flatMap((vertex) => [points[vertex * 3], points[vertex * 3 + 1]]);
  return earcut(coordinates, holeStarts).map((at) => vertices[at]);
}

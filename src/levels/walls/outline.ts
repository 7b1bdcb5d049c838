import { Line3, Vector3 } from 'three';
import { nextCorner } from '../mesh/faces';
import type { Surface } from './surface';

const line = new Line3();
const nearest = new Vector3();

/**
 * The border of some triangles, as pairs of points. Corners within `tolerance` of a straight run are left out, and so
 * are the loops with no area that T-junctions make.
 */
export function traceOutline(surface: Surface, triangles: readonly number[], tolerance: number): number[] {
  return traceLoops(surface, triangles).flatMap((loop) => {
    const points = loop.map((point) => new Vector3().fromArray(surface.vertices, point));
    const start = findFarthest(points, 0, 0, points.length).at;
    const closed = [...points.slice(start), ...points.slice(0, start + 1)];
    const corners = straighten(closed, tolerance);
    if (corners.length < 3) return [];
    return corners.flatMap((corner, at) => [...corner, ...corners[(at + 1) % corners.length]]);
  });
}

function traceLoops(surface: Surface, triangles: readonly number[]): number[][] {
  const inside = new Set(triangles);
  const endsFrom = new Map<number, number[]>();
  for (const triangle of triangles) {
    for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
      if (inside.has(surface.triangleAcross(edge))) continue;
      const end = surface.points[nextCorner(edge)];
      if (!endsFrom.get(surface.points[edge])?.push(end)) endsFrom.set(surface.points[edge], [end]);
    }
  }
  // As many edges enter each point as leave it, so a walk always comes home.
  const loops: number[][] = [];
  for (const [start, ends] of endsFrom) {
    while (ends.length > 0) {
      const loop = [start];
      for (let point = ends.pop()!; point !== start; point = endsFrom.get(point)!.pop()!) loop.push(point);
      loops.push(loop);
    }
  }
  return loops;
}

/** Douglas and Peucker's method. The last point is left out. */
function straighten(points: Vector3[], tolerance: number): Vector3[] {
  const corners: Vector3[] = [];
  for (let from = 0, ends = [points.length - 1]; ends.length > 0;) {
    const { at, distance } = findFarthest(points, from, ends.at(-1)!, ends.at(-1)!);
    if (distance > tolerance) ends.push(at);
    else {
      corners.push(points[from]);
      from = ends.pop()!;
    }
  }
  return corners;
}

/** Of the points after `from` and before `end`, the farthest from the segment between `from` and `to`. */
function findFarthest(points: Vector3[], from: number, to: number, end: number): { at: number; distance: number } {
  const farthest = { at: from, distance: 0 };
  line.set(points[from], points[to]);
  for (let at = from + 1; at < end; at++) {
    const onLine = line.start.equals(line.end) ? line.start : line.closestPointToPoint(points[at], true, nearest);
    const distance = onLine.distanceTo(points[at]);
    if (distance > farthest.distance) Object.assign(farthest, { at, distance });
  }
  return farthest;
}

import type { Faces } from '../mesh/faces';
import { dot, type Vector } from '../picture/view';

/** Steps in each component of a normal: those within about two degrees fall together. */
const NORMAL_STEPS = 32;
const MOST_DIRECTIONS = 64;

export interface Direction {
  normal: Vector;
  area: number;
  /** The triangles that face this way. */
  triangles: number[];
}

/** The ways that at least `leastArea` of the surface faces, the largest first. */
export function findDirections({ normals, areas }: Faces, leastArea: number): Direction[] {
  const groups = new Map<number, { area: number; triangles: number[] }>();
  for (let triangle = 0; triangle < areas.length; triangle++) {
    let key = 0;
    for (let at = triangle * 3; at < triangle * 3 + 3; at++) key = key * 128 + Math.round(normals[at] * NORMAL_STEPS);
    let group = groups.get(key);
    if (!group) groups.set(key, (group = { area: 0, triangles: [] }));
    group.area += areas[triangle];
    group.triangles.push(triangle);
  }
  return [...groups.values()]
    .filter(({ area }) => area >= leastArea)
    .sort((a, b) => b.area - a.area)
    .slice(0, MOST_DIRECTIONS)
    .map((group) => ({ ...group, normal: meanNormal({ normals, areas }, group.triangles) }));
}

/** Weighted by area, of unit length. */
export function meanNormal({ normals, areas }: Omit<Faces, 'totalArea'>, triangles: readonly number[]): Vector {
  const sum = [0, 0, 0];
  for (const triangle of triangles) {
    for (let axis = 0; axis < 3; axis++) sum[axis] += areas[triangle] * normals[triangle * 3 + axis];
  }
  const length = Math.sqrt(dot(sum, sum));
  return [sum[0] / length, sum[1] / length, sum[2] / length];
}

/** The triangles that face one way at one height, which is in tolerances along their normal. */
export interface Layer {
  height: number;
  area: number;
  triangles: number;
}

/** Joins layers into rising planes, each with `leastArea` within a tolerance. Most triangles have first choice. */
export function findPlanes(layers: Layer[], leastArea: number): Layer[] {
  layers.sort((a, b) => a.height - b.height);
  const search = (from: number, to: number): Layer[] => {
    let best = { start: 0, end: 0, area: 0, triangles: 0 };
    for (let start = from, end = from, area = 0, triangles = 0; start < to; start++) {
      for (; end < to && layers[end].height <= layers[start].height + 2; end++) {
        area += layers[end].area;
        triangles += layers[end].triangles;
      }
      if (area >= leastArea && triangles > best.triangles) best = { start, end, area, triangles };
      area -= layers[start].area;
      triangles -= layers[start].triangles;
    }
    const { start, end, area, triangles } = best;
    if (area === 0) return [];
    const mean = layers.slice(start, end).reduce((sum, layer) => sum + layer.height * layer.area, 0) / area;
    const height = Math.max(layers[end - 1].height - 1, Math.min(layers[start].height + 1, mean));
    return [...search(from, start), { height, area, triangles }, ...search(end, to)];
  };
  return search(0, layers.length);
}

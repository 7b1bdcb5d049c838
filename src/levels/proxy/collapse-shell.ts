import { countTriangles, STRAY } from '../mesh/joined-mesh';
import { simplify } from '../mesh/simplify';
import { measureSurfaceDistance } from '../mesh/surface-distance';
import { buildTriangleTree, type TriangleTree } from '../mesh/triangle-tree';
import { findWedges } from '../mesh/wedges';
import type { Shell } from './shell';

const FREELY = { targetTriangles: 0, depth: 0, strayLimit: 0 };
const ATTEMPTS = 3;
/** Of the distance. So much is collapsed once, which makes the attempts quick. */
const FINE_LIMIT = 0.2;
/** The simplifier's own limit, as a share of the distance, and how it shrinks at each attempt. */
const FIRST_LIMIT = 1;
const LIMIT_STEP = 0.8;
/** In distances. One pin serves all the strays this near to it. */
const PIN_REACH = 2;
const MOST_PINS = 64;

interface Stray {
  point: number[];
  distance: number;
}

/**
 * The fewest triangles that edge collapse finds within `distance` of `reference`. Where the result strays farther,
 * the nearest vertex is pinned and it is done again. Nothing when it cannot get under `mostTriangles`.
 */
export function collapseShell(
  start: Shell,
  reference: TriangleTree,
  distance: number,
  mostTriangles: number,
): Shell | undefined {
  const shell = simplify(start, findWedges(start), { ...FREELY, errorLimit: FINE_LIMIT * distance }).mesh;
  if (countTriangles(shell) === 0) return;
  const wedges = findWedges(shell);
  for (let attempt = 1, errorLimit = FIRST_LIMIT * distance; ; attempt++, errorLimit *= LIMIT_STEP) {
    const { mesh } = simplify(shell, wedges, { ...FREELY, errorLimit });
    if (countTriangles(mesh) > mostTriangles) return;
    if (attempt === ATTEMPTS) return countTriangles(mesh) > 0 ? mesh : undefined;
    if (countTriangles(mesh) === 0) continue;
    const strays: Stray[] = [];
    const report = (point: Float64Array, distance: number): void => void strays.push({ point: [...point], distance });
    const options = { atLeast: distance, isShell: true, strays: { limit: distance, report } };
    measureSurfaceDistance(reference, buildTriangleTree(mesh), options);
    if (strays.length === 0) return mesh;
    pinStrays(shell, strays, PIN_REACH * distance);
  }
}

function pinStrays({ vertices, layout }: Shell, strays: Stray[], reach: number): void {
  const pins: number[][] = [];
  for (const { point, distance } of strays.sort((a, b) => b.distance - a.distance)) {
    if (pins.some((pin) => squaredDistance(point, pin, 0) < Math.max(reach, distance) ** 2)) continue;
    if (pins.push(point) > MOST_PINS) return;
    let nearest = 0;
    for (let at = 0, least = Infinity; at < vertices.length; at += layout.stride) {
      const squared = squaredDistance(point, vertices, at);
      if (squared < least) [nearest, least] = [at, squared];
    }
    vertices[nearest + STRAY] = distance;
  }
}

function squaredDistance(a: number[], b: ArrayLike<number>, bStart: number): number {
  return (a[0] - b[bStart]) ** 2 + (a[1] - b[bStart + 1]) ** 2 + (a[2] - b[bStart + 2]) ** 2;
}

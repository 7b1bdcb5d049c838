import { Triangle, Vector3 } from 'three';
import { findCrossings, loadEntry, type Crossing } from './crossings';
import { measureFaces } from './faces';
import { findCuts, type JoinedMesh } from './joined-mesh';
import { surfaceOf } from './surfaces';
import type { TriangleTree } from './triangle-tree';
import { findPoints } from './weld';

/** A point of a surface that lies just before or behind a larger one, as a road lies on a terrain. */
interface Probe {
  point: Vector3;
  /** Of unit length: away from the larger surface. */
  away: Vector3;
  /** Model units. */
  gap: number;
  surface: number;
  base: number;
}

/** Where one surface lies over another. */
export interface Overlay {
  probes: Probe[];
  /** Model units squared. */
  area: number;
}

const MOST_PROBES = 12_000;
const PROBES_PER_TRIANGLE = 2;
const PARALLEL_COSINE = 0.9;
/** Of the model's radius. Levels that stray across a wider gap are so small on screen that the judge sees them whole. */
const WIDEST_GAP = 1 / 100;
/** Less is rounding: the two lie in one plane. */
const NARROWEST_GAP = 1e-6;
/** In squares of a level's distance from the source. A smaller overlay is a few pixels. */
const LEAST_SEEN_AREA = 16;
/** Of how far both have strayed at a probe. It keeps them apart between probes too. */
const MARGIN_SHARE = 0.25;
/** Of a probe's weights. With less on corners that are free, they would have to move far. */
const LEAST_FREE_WEIGHT = 0.3;
/** They spread points evenly over a square. */
const GOLDEN_STEPS = [0.7548777, 0.5698403];

/** Those of larger surfaces come first, so that markings follow their road. */
export function findOverlays(tree: TriangleTree, modelRadius: number): Overlay[] {
  const { mesh, triangles, corners } = tree;
  const { areas } = measureFaces(mesh);
  const largest = triangles.reduce((least, triangle) => Math.min(least, surfaceOf(mesh, triangle)), Infinity);
  const areaOf = (triangle: number): number => (surfaceOf(mesh, triangle) > largest ? areas[triangle] : 0);
  const probeArea =
    triangles.reduce((sum, triangle) => sum + areaOf(triangle), 0) /
    Math.min(MOST_PROBES, PROBES_PER_TRIANGLE * triangles.length);
  const overlays = new Map<string, Overlay>();
  const shape = new Triangle();
  for (let entry = 0, area = 0, count = 0; entry < triangles.length; entry++) {
    for (area += areaOf(triangles[entry]); area > (count + 0.5) * probeArea; count++) {
      const point = pickPoint(loadEntry(corners, entry, shape), count);
      const [normal, surface] = [shape.getNormal(new Vector3()), surfaceOf(mesh, triangles[entry])];
      const isLarger = (triangle: number): boolean => surfaceOf(mesh, triangle) < surface;
      const crossings = findCrossings(tree, point, normal, WIDEST_GAP * modelRadius, isLarger);
      const nearest = findNearest(
        crossings.filter(({ cosine }) => cosine > PARALLEL_COSINE),
        0,
      );
      if (!nearest || Math.abs(nearest.height) < NARROWEST_GAP * modelRadius) continue;
      const base = surfaceOf(mesh, nearest.triangle);
      const key = `${surface} ${base}`;
      const overlay = overlays.get(key) ?? { probes: [], area: 0 };
      overlays.set(key, overlay);
      const away = nearest.height < 0 ? normal : normal.negate();
      overlay.probes.push({ point, away, gap: Math.abs(nearest.height), surface, base });
      overlay.area += probeArea;
    }
  }
  return [...overlays.values()].sort((a, b) => a.probes[0].surface - b.probes[0].surface);
}

/**
 * Two curved surfaces that are simplified apart cut through each other. This gives the level with the smaller one moved
 * clear, or nothing where none has to move. The level lies within `distance` of the source, and is at `depth` in the tree.
 */
export function clearOverlays(
  level: TriangleTree,
  overlays: readonly Overlay[],
  distance: number,
  depth: number,
): JoinedMesh | undefined {
  const { mesh } = level;
  const probes = overlays
    .filter(({ area }) => area > LEAST_SEEN_AREA * distance ** 2)
    .flatMap(({ probes }) => probes.filter(({ gap }) => gap < 2 * distance));
  if (probes.length === 0) return;
  const points = findPoints(mesh);
  const isLocked = new Uint8Array(points.length);
  findCuts(mesh, depth).forEach((isCut, vertex) => (isLocked[points[vertex]] |= isCut));
  const moves = new Map<number, Vector3>();
  const cornersOf = ({ triangle }: Crossing): number[] =>
    [0, 1, 2].map((at) => points[mesh.indices[triangle * 3 + at]]);

  for (const { point, away, gap, surface, base } of probes) {
    const isEither = (triangle: number): boolean => [surface, base].includes(surfaceOf(mesh, triangle));
    const crossings = findCrossings(level, point, away, gap + 1.5 * distance, isEither);
    const findOn = (wanted: number, height: number): Crossing | undefined =>
      findNearest(
        crossings.filter(({ triangle }) => surfaceOf(mesh, triangle) === wanted),
        height,
      );
    const heightOf = (crossing: Crossing): number =>
      cornersOf(crossing).reduce(
        (sum, corner, at) => sum + crossing.weights[at] * (moves.get(corner)?.dot(away) ?? 0),
        crossing.height,
      );
    const [own, other] = [findOn(surface, 0), findOn(base, -gap)];
    if (!own || !other) continue;
    const margin = gap / 2 + MARGIN_SHARE * (Math.abs(own.height) + Math.abs(other.height + gap));
    const lack = heightOf(other) + margin - heightOf(own);
    const corners = cornersOf(own);
    const weights = own.weights.map((weight, at) => (isLocked[corners[at]] ? 0 : weight));
    if (lack <= 0 || weights[0] + weights[1] + weights[2] < LEAST_FREE_WEIGHT) continue;
    const scale = lack / (weights[0] ** 2 + weights[1] ** 2 + weights[2] ** 2);
    corners.forEach((corner, at) =>
      moves.set(corner, (moves.get(corner) ?? new Vector3()).addScaledVector(away, scale * weights[at])),
    );
  }
  if (moves.size === 0) return;
  const vertices = mesh.vertices.slice();
  const position = new Vector3();
  points.forEach((point, vertex) => {
    const at = vertex * mesh.layout.stride;
    if (moves.has(point)) position.fromArray(vertices, at).add(moves.get(point)!).toArray(vertices, at);
  });
  return { ...mesh, vertices };
}

function pickPoint({ a, b, c }: Triangle, count: number): Vector3 {
  let [u, v] = GOLDEN_STEPS.map((step) => (0.5 + count * step) % 1);
  if (u + v > 1) [u, v] = [1 - u, 1 - v];
  return a
    .clone()
    .multiplyScalar(1 - u - v)
    .addScaledVector(b, u)
    .addScaledVector(c, v);
}

function findNearest(crossings: Crossing[], height: number): Crossing | undefined {
  return crossings.sort((a, b) => Math.abs(a.height - height) - Math.abs(b.height - height))[0];
}

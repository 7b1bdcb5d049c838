import { boxRadius, emptyBox, growBox, type Box } from '../../core/box';
import type { Walls } from '../../core/occlusion/walls';
import type { Faces } from '../mesh/faces';
import { dot } from '../picture/view';
import { sumTriangles, type Primitive, type SourceMaterial } from '../source-model';
import { traceOutline } from './outline';
import { PatchGrower, type Patch } from './patch-grower';
import { Surface } from './surface';

export interface LevelWalls extends Walls {
  /** Those that the walls are made of. They hold only while all of these are opaque. */
  readonly materials: ReadonlySet<number>;
  /** Their area over that of the bounds. */
  readonly layers: number;
}

/** Fewer triangles are as quickly painted one by one. */
const LEAST_TRIANGLES = 256;
const MOST_WALLS = 2048;
const FLAT_COSINE = 0.99999;
/** How far a wall may stray from its plane, as a share of the radius. */
const REACH = 0.03;
/** Half of the surface must be in walls with this many of the level's triangles for each. A tree's or a statue's is not. */
const LEAST_TRIANGLES_PER_LARGE_WALL = 100;
/** As a share of the least of those. */
const LEAST_AREA = 1 / 500;
/** A few roundings of a float, as a share of the largest coordinate. */
const ROUNDING = 2 ** -21;

/**
 * Finds the walls among a level's primitives, if it is mostly made of them. Foliage gets an empty list, as painting its
 * triangles would hide next to nothing.
 */
export function findWalls(
  primitives: readonly Primitive[],
  materials: readonly SourceMaterial[],
  regionBounds: Readonly<Box>,
): LevelWalls | undefined {
  const opaque = primitives.filter(({ material }) => isOpaque(materials[material]));
  if (sumTriangles(opaque) < LEAST_TRIANGLES) return;
  const surface = new Surface(opaque);
  const reach = REACH * boxRadius(regionBounds);
  const patches = isMostlyFlat(surface) ? chooseLargest(growPatches(surface, reach), surface.faces) : [];
  if (patches.length === 0 && !isLeafy(surface)) return;

  const tolerance = ROUNDING * Math.max(...regionBounds.map(Math.abs));
  const bounds = emptyBox();
  const edges: number[] = [];
  const table = patches.flatMap((patch) => {
    const { box, back, front } = measurePatch(surface, patch);
    const firstEdge = edges.length;
    for (const value of traceOutline(surface, patch.triangles, tolerance)) edges.push(value);
    growBox(bounds, box);
    const center = [0, 1, 2].map((axis) => (box[axis + 3] + box[axis]) / 2);
    const halfSize = [0, 1, 2].map((axis) => (box[axis + 3] - box[axis]) / 2);
    return [...patch.normal, back, front, patch.area, ...center, ...halfSize, firstEdge, edges.length];
  });
  const [x, y, z] = [0, 1, 2].map((axis) => bounds[axis + 3] - bounds[axis]);
  return {
    table: Float64Array.from(table),
    edges: Float32Array.from(edges),
    materials: new Set(opaque.map(({ material }) => material)),
    layers: patches.reduce((sum, { area }) => sum + area, 0) / (2 * (x * y + y * z + z * x)) || 0,
  };
}

function isOpaque({ blended, alphaTest, side }: SourceMaterial): boolean {
  return !blended && alphaTest === 0 && side !== 'back';
}

/** A quick way to turn a scan down: few of its triangles have a neighbour in their own plane. */
function isMostlyFlat(surface: Surface): boolean {
  const { normals, areas, totalArea } = surface.faces;
  let flatArea = 0;
  areas.forEach((area, triangle) => {
    const normal = normals.subarray(triangle * 3, triangle * 3 + 3);
    const isLevelWith = (corner: number): boolean =>
      dot(normal, normals, surface.triangleAcross(triangle * 3 + corner) * 3) > FLAT_COSINE;
    if ([0, 1, 2].some(isLevelWith)) flatArea += area;
  });
  return flatArea > totalArea / 2;
}

/** Loose leaves have an open edge for each triangle, or more. */
function isLeafy({ twins }: Surface): boolean {
  return twins.filter((twin) => twin < 0).length > twins.length / 3;
}

function growPatches(surface: Surface, reach: number): Patch[] {
  const { areas } = surface.faces;
  const grower = new PatchGrower(surface, reach);
  const seeds = [...areas.keys()].filter((triangle) => areas[triangle] > 0);
  return seeds.sort((a, b) => areas[b] - areas[a]).flatMap((seed) => grower.grow(seed));
}

function chooseLargest(patches: Patch[], { areas, totalArea }: Faces): Patch[] {
  const largest = patches.sort((a, b) => b.area - a.area).slice(0, MOST_WALLS);
  let sum = 0;
  const median = largest.findIndex(({ area }) => (sum += area) >= totalArea / 2);
  if (median < 0 || median * LEAST_TRIANGLES_PER_LARGE_WALL > areas.length) return [];
  return largest.filter(({ area }) => area >= largest[median].area * LEAST_AREA);
}

function measurePatch({ vertices, points }: Surface, { triangles, normal }: Patch) {
  const box = emptyBox();
  let [back, front] = [Infinity, -Infinity];
  for (const triangle of triangles) {
    for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
      const height = dot(normal, vertices, points[corner]);
      back = Math.min(back, height);
      front = Math.max(front, height);
      for (let axis = 0; axis < 3; axis++) {
        box[axis] = Math.min(box[axis], vertices[points[corner] + axis]);
        box[axis + 3] = Math.max(box[axis + 3], vertices[points[corner] + axis]);
      }
    }
  }
  return { box, back, front };
}

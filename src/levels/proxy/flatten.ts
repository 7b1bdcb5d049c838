import { measureFaces } from '../mesh/faces';
import { countTriangles } from '../mesh/joined-mesh';
import { findPieces } from '../mesh/pieces';
import { dot, viewFrom, type Vector } from '../picture/view';
import { cutPanel, FRONT_COSINE, PARALLEL_COSINE, splitAtGaps, type PlaneSpace } from './panel';
import { findDirections, findPlanes, type Layer } from './planes';
import { Press, type Plane } from './press';
import { createShell, listPositions, type Shell } from './shell';

/** In tolerances squared. */
const LEAST_PLANE_AREA = 16;
/** Slanted faces with this share of a plane's area are the next wall, not details of this one. */
const NEIGHBOUR_SHARE = 0.4;
/** A panel pays when it replaces this many times its own triangles. */
const LEAST_GAIN = 1.5;
/** Rounding must not push the outermost layer out of its slab. */
const SLACK = 1.02;
/** Of the tolerance. Vertices that land this close together become one. */
const WELD_STEP = 1 / 64;

/** Triangles that lie together near a plane, and may become one panel. */
interface Patch {
  space: PlaneSpace;
  plane: Plane;
  /** As the plane sees it. */
  area: number;
  triangles: number[];
  /** All that lie near the plane. */
  vertices: number[];
}

/**
 * Replaces all that lies in a large slab, `tolerance` either side of its middle, by the polygon that it covers on the
 * plane of its largest face. So a wall takes in its windows and sills, and a sign before it stays before it. Gives up
 * early, with nothing, when more than `mostTriangles` would be left.
 */
export function flatten(shell: Shell, tolerance: number, mostTriangles: number): Shell | undefined {
  const { indices } = shell;
  const positions = listPositions(shell);
  const { patches, leftOver } = findPatches(shell, positions, tolerance);
  if (leftOver + 2 * patches.length > mostTriangles) return;

  const isReplaced = new Uint8Array(countTriangles(shell));
  const flattened: number[] = [];
  const press = new Press(positions);
  for (const { space, plane, triangles, vertices } of patches) {
    const panel = cutPanel(space, triangles, countUnmarked(triangles, isReplaced) / LEAST_GAIN);
    if (!panel) continue;
    for (const triangle of triangles) if (panel.holds(triangle)) isReplaced[triangle] = 1;
    for (const vertex of panel.indices) flattened.push(vertex);
    press.press(vertices.filter(panel.touches), plane);
  }
  if (flattened.length === 0) return shell;
  for (let at = 0; at < indices.length; at++) if (!isReplaced[(at / 3) | 0]) flattened.push(indices[at]);
  press.weld(WELD_STEP * tolerance);
  return createShell(positions, flattened);
}

function findPatches(shell: Shell, positions: Float32Array, tolerance: number): { patches: Patch[]; leftOver: number } {
  const { indices } = shell;
  const faces = measureFaces(shell);
  const leastArea = LEAST_PLANE_AREA * tolerance ** 2;
  const isTaken = new Uint8Array(countTriangles(shell));
  const patches: Patch[] = [];
  const directions = findDirections(faces, leastArea);
  const facingAreas = new Float32Array(isTaken.length);
  for (const { area, triangles } of directions) for (const triangle of triangles) facingAreas[triangle] = area;
  for (const { normal, area, triangles } of directions) {
    if (countUnmarked(triangles, isTaken) <= 2) continue;
    const layers = new Map<number, Layer>();
    for (const triangle of triangles) {
      const step = Math.round(dot(normal, positions, indices[triangle * 3] * 3) / tolerance / WELD_STEP);
      let layer = layers.get(step);
      if (!layer) layers.set(step, (layer = { height: step * WELD_STEP, area: 0, triangles: 0 }));
      layer.area += faces.areas[triangle];
      layer.triangles++;
    }
    const planes = findPlanes([...layers.values()], leastArea);
    if (planes.length === 0) continue;
    const space: PlaneSpace = { normal, points: toPlaneSpace(positions, normal, tolerance), indices, faces };
    const belongs = (triangle: number): boolean => {
      const cosine = dot(normal, faces.normals, triangle * 3);
      const isSlanted = cosine > FRONT_COSINE && cosine < PARALLEL_COSINE;
      return cosine > -FRONT_COSINE && !(isSlanted && facingAreas[triangle] > NEIGHBOUR_SHARE * area);
    };
    fillSlabs(space, planes).forEach((slab) => {
      for (const group of splitAtGaps(space, slab.triangles.filter(belongs))) {
        if (countUnmarked(group, isTaken) <= 2 * LEAST_GAIN) continue;
        for (const triangle of group) isTaken[triangle] = 1;
        const area = group.reduce(
          (sum, triangle) => sum + faces.areas[triangle] * dot(normal, faces.normals, triangle * 3),
          0,
        );
        patches.push({
          space,
          area,
          plane: findLargestFace(space, positions, group),
          triangles: group,
          vertices: slab.vertices,
        });
      }
    });
  }
  // Walls first, or their sills would become panels of their own.
  patches.sort((a, b) => b.area - a.area);
  return { patches, leftOver: isTaken.reduce((sum, taken) => sum + 1 - taken, 0) };
}

/** The plane of the largest connected face among those that face as the slab does: a wall, and not its windows. */
function findLargestFace({ normal, indices, faces }: PlaneSpace, positions: Float32Array, group: number[]): Plane {
  const parallel = group.filter((triangle) => dot(normal, faces.normals, triangle * 3) > PARALLEL_COSINE);
  const points = new Map<number, number>();
  const renamed = Uint32Array.from({ length: 3 * parallel.length }, (_, at) => {
    const vertex = indices[parallel[(at / 3) | 0] * 3 + (at % 3)];
    if (!points.has(vertex)) points.set(vertex, points.size);
    return points.get(vertex)!;
  });
  const pieces = findPieces({ indices: renamed }, Uint32Array.from(points.values()));
  const areas = new Float64Array(pieces.length);
  parallel.forEach((triangle, at) => (areas[pieces[renamed[3 * at]]] += faces.areas[triangle]));
  const largest = areas.reduce((best, area, piece) => (area > areas[best] ? piece : best), 0);
  const [triangle = group[0]] = parallel
    .filter((_, at) => pieces[renamed[3 * at]] === largest)
    .sort((a, b) => faces.areas[b] - faces.areas[a]);
  const own: Vector = [faces.normals[3 * triangle], faces.normals[3 * triangle + 1], faces.normals[3 * triangle + 2]];
  return { normal: own, height: dot(own, positions, indices[3 * triangle] * 3) };
}

function countUnmarked(triangles: number[], marks: Uint8Array): number {
  return triangles.reduce((sum, triangle) => sum + 1 - marks[triangle], 0);
}

function toPlaneSpace(positions: Float32Array, normal: Vector, unit: number): Float64Array {
  const { right, up } = viewFrom(normal, [0, 0, 0], 1, 1);
  const points = new Float64Array(positions.length);
  for (let at = 0; at < points.length; at += 3) {
    points[at] = dot(right, positions, at) / unit;
    points[at + 1] = dot(up, positions, at) / unit;
    points[at + 2] = dot(normal, positions, at) / unit;
  }
  return points;
}

/** For each plane, the vertices within a tolerance, and the triangles that are wholly so. The fuller plane wins a tie. */
function fillSlabs({ points, indices }: PlaneSpace, planes: Layer[]): { vertices: number[]; triangles: number[] }[] {
  const slabs = planes.map(() => ({ vertices: [] as number[], triangles: [] as number[] }));
  const slabOf = new Int32Array(points.length / 3).fill(-1);
  for (let vertex = 0; vertex < slabOf.length; vertex++) {
    const height = points[vertex * 3 + 2];
    let first = 0;
    for (let end = planes.length; first < end;) {
      const middle = (first + end) >> 1;
      if (planes[middle].height < height - SLACK) first = middle + 1;
      else end = middle;
    }
    let slab = -1;
    for (let plane = first; plane < planes.length && planes[plane].height <= height + SLACK; plane++)
      if (slab < 0 || planes[plane].triangles > planes[slab].triangles) slab = plane;
    if (slab >= 0) slabs[(slabOf[vertex] = slab)].vertices.push(vertex);
  }
  for (let at = 0; at < indices.length; at += 3) {
    const slab = slabOf[indices[at]];
    if (slab < 0 || slabOf[indices[at + 1]] !== slab || slabOf[indices[at + 2]] !== slab) continue;
    slabs[slab].triangles.push(at / 3);
  }
  return slabs;
}

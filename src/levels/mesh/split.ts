import { countTriangles, CUT_DEPTH, extractMesh, listCenters, type JoinedMesh } from './joined-mesh';
import { findPieces } from './pieces';
import { findPoints } from './weld';

const MEDIAN_SAMPLES = 1024;
/** A smaller side than this share makes the tree too deep. */
const LEAST_SHARE = 0.1;

/**
 * Halves a region in space up to `mostHalvings` times, 5 at most, cutting through a connected piece only when it has more than
 * `leafTriangles`. Marks the vertices on the cuts with `depth`, in `mesh` and in the results.
 */
export function splitMesh(mesh: JoinedMesh, depth: number, leafTriangles: number, mostHalvings = 2): JoinedMesh[] {
  const points = findPoints(mesh);
  const places = placeTriangles(mesh, points, leafTriangles);
  const all = new Uint32Array(countTriangles(mesh));
  for (let triangle = 0; triangle < all.length; triangle++) all[triangle] = triangle;
  let halves = halve(all, places);
  for (let halvings = 1; halvings < mostHalvings; halvings++)
    halves = halves.flatMap((half) => (half.length > leafTriangles ? halve(half, places) : [half]));
  const groups = halves.map((triangles) => listCorners(mesh, triangles));
  markCuts(mesh, points, groups, depth);
  return groups.map((indices) => extractMesh(mesh, indices));
}

/** Where each triangle counts as lying: at the centre of its piece, or at its own in a piece that must be cut. */
function placeTriangles(mesh: JoinedMesh, points: Uint32Array, leafTriangles: number): Float32Array {
  const { indices } = mesh;
  const pieces = findPieces(mesh, points);
  const places = listCenters(mesh);
  const sizes = new Uint32Array(pieces.length);
  for (let at = 0; at < indices.length; at += 3) sizes[pieces[indices[at]]]++;
  const centers = new Float64Array(pieces.length * 3);
  for (let at = 0; at < indices.length; at += 3) {
    const piece = pieces[indices[at]];
    if (sizes[piece] > leafTriangles) continue;
    for (let axis = 0; axis < 3; axis++) centers[piece * 3 + axis] += places[at + axis] / sizes[piece];
  }
  for (let at = 0; at < indices.length; at += 3) {
    const piece = pieces[indices[at]];
    if (sizes[piece] > leafTriangles) continue;
    for (let axis = 0; axis < 3; axis++) places[at + axis] = centers[piece * 3 + axis];
  }
  return places;
}

/** Cuts at the median of the longest axis. Both halves keep the triangles' order. */
function halve(triangles: Uint32Array, places: Float32Array): Uint32Array[] {
  const samples = [0, 1, 2].map((axis) =>
    Float32Array.from(
      { length: MEDIAN_SAMPLES },
      (_, sample) => places[triangles[Math.floor((sample * triangles.length) / MEDIAN_SAMPLES)] * 3 + axis],
    ).sort(),
  );
  const extents = samples.map((sorted) => sorted[MEDIAN_SAMPLES - 1] - sorted[0]);
  const axis = extents.indexOf(Math.max(...extents));
  const median = samples[axis][MEDIAN_SAMPLES / 2];
  // A whole piece lies on the median, and joins the side that has fewer samples.
  const tiesGoLow = samples[axis].indexOf(median) < MEDIAN_SAMPLES - 1 - samples[axis].lastIndexOf(median);
  const sorted = new Uint32Array(triangles.length);
  let lowCount = 0;
  for (let at = 0, high = sorted.length; at < triangles.length; at++) {
    const place = places[triangles[at] * 3 + axis];
    sorted[place < median || (tiesGoLow && place === median) ? lowCount++ : --high] = triangles[at];
  }
  if (Math.min(lowCount, sorted.length - lowCount) < LEAST_SHARE * sorted.length) {
    return [triangles.subarray(0, triangles.length >> 1), triangles.subarray(triangles.length >> 1)];
  }
  return [sorted.subarray(0, lowCount), sorted.subarray(lowCount).reverse()];
}

function listCorners({ indices }: JoinedMesh, triangles: Uint32Array): Uint32Array {
  const corners = new Uint32Array(triangles.length * 3);
  for (let at = 0; at < triangles.length; at++) {
    const from = triangles[at] * 3;
    corners[at * 3] = indices[from];
    corners[at * 3 + 1] = indices[from + 1];
    corners[at * 3 + 2] = indices[from + 2];
  }
  return corners;
}

function markCuts({ vertices, layout }: JoinedMesh, points: Uint32Array, groups: Uint32Array[], depth: number): void {
  const groupBits = new Int32Array(points.length);
  groups.forEach((indices, group) => {
    for (let at = 0; at < indices.length; at++) groupBits[points[indices[at]]] |= 1 << group;
  });
  for (let vertex = 0; vertex < points.length; vertex++) {
    const bits = groupBits[points[vertex]];
    const at = vertex * layout.stride + CUT_DEPTH;
    if (bits & (bits - 1)) vertices[at] = Math.min(vertices[at], depth);
  }
}

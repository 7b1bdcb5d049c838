import { countVertices } from './joined-mesh';
import { NearestSurface } from './nearest-surface';
import { findNeighbours } from './neighbours';
import { LEAF_TRIANGLES, type TriangleTree } from './triangle-tree';

/** Of the mesh's diagonal. The corners of smaller source triangles say all that their centres would. */
const SMALL_TRIANGLE = 1 / 64;

export interface DistanceOptions {
  /** Smaller distances are of no interest, which saves time. */
  atLeast?: number;
  /** True when the level's vertices are not the source's, so that they are measured too. */
  hasOwnVertices?: boolean;
  /** True when the level is a shell that hides what lies behind it, so that those points do not count. */
  isShell?: boolean;
  /** Hears of every sample that lies farther than `limit` from the other surface. */
  strays?: { limit: number; report: (point: Float64Array, distance: number) => void };
}

/**
 * The greatest distance between two surfaces, both ways. It is taken at the source's vertices, the centres of all
 * but small source triangles, and the middles of the level's edges.
 */
export function measureSurfaceDistance(
  source: TriangleTree,
  level: TriangleTree,
  options: DistanceOptions = {},
): number {
  const outwards = measureOneWay(level, source, true, options);
  return measureOneWay(source, level, false, { ...options, atLeast: outwards });
}

function measureOneWay(
  from: TriangleTree,
  to: TriangleTree,
  isLevel: boolean,
  { atLeast = 0, hasOwnVertices, isShell, strays }: DistanceOptions,
): number {
  const { boxes, corners, triangles, firstLeaf, mesh } = from;
  to.neighbours ??= findNeighbours(to);
  const nearest = new NearestSurface(to);
  const { point } = nearest;
  const visited = new Uint8Array(countVertices(mesh));
  const stack = [1];
  const smallRadius = SMALL_TRIANGLE * Math.hypot(boxes[9] - boxes[6], boxes[10] - boxes[7], boxes[11] - boxes[8]);
  const limitSquared = strays ? strays.limit ** 2 : Infinity;
  let worstSquared = atLeast * atLeast;
  nearest.enoughSquared = Math.min(worstSquared, limitSquared);
  /** Measures the mean of the corners that start at `a`, `b` and `c`, of which the last has the given share. */
  const measure = (a: number, b: number, c: number, share: number): void => {
    const rest = (1 - share) / 2;
    point[0] = (corners[a] + corners[b]) * rest + corners[c] * share;
    point[1] = (corners[a + 1] + corners[b + 1]) * rest + corners[c + 1] * share;
    point[2] = (corners[a + 2] + corners[b + 2]) * rest + corners[c + 2] * share;
    if (nearest.isNear() || (isShell && !isLevel && nearest.isBehind())) return;
    if (nearest.nearestSquared > limitSquared) strays!.report(point, Math.sqrt(nearest.nearestSquared));
    worstSquared = Math.max(worstSquared, nearest.nearestSquared);
    nearest.enoughSquared = Math.min(worstSquared, limitSquared);
  };
  while (stack.length > 0) {
    const node = stack.pop()!;
    if (boxes[node * 6] > boxes[node * 6 + 3]) continue;
    let radiusSquared = 0;
    for (let axis = 0, at = node * 6; axis < 3; axis++, at++) {
      point[axis] = (boxes[at] + boxes[at + 3]) / 2;
      radiusSquared += (boxes[at + 3] - point[axis]) ** 2;
    }
    // One query clears a whole box that is small beside the worst distance so far.
    const { enoughSquared } = nearest;
    if (radiusSquared < 0.6 * enoughSquared) {
      nearest.enoughSquared = (Math.sqrt(enoughSquared) - Math.sqrt(radiusSquared)) ** 2;
      const isClear = nearest.isNear();
      nearest.enoughSquared = enoughSquared;
      if (isClear) continue;
    }
    if (node < firstLeaf) {
      stack.push(node * 2 + 1, node * 2);
      continue;
    }
    const first = (node - firstLeaf) * LEAF_TRIANGLES;
    for (let entry = first; entry < Math.min(first + LEAF_TRIANGLES, triangles.length); entry++) {
      const a = entry * 9;
      const b = a + 3;
      const c = a + 6;
      if (isLevel || radiusSquared > smallRadius * smallRadius) measure(a, b, c, 1 / 3);
      if (isLevel) {
        // An edge runs opposite ways in its two triangles; one of them measures it.
        if (runsForwards(corners, a, b)) measure(a, b, c, 0);
        if (runsForwards(corners, b, c)) measure(b, c, a, 0);
        if (runsForwards(corners, c, a)) measure(c, a, b, 0);
        if (!hasOwnVertices) continue;
      }
      for (let corner = 0; corner < 3; corner++) {
        const vertex = mesh.indices[triangles[entry] * 3 + corner];
        if (!visited[vertex]) measure(a, b, a + corner * 3, 1);
        visited[vertex] = 1;
      }
    }
  }
  return Math.max(atLeast, Math.sqrt(worstSquared));
}

function runsForwards(corners: Float32Array, start: number, end: number): boolean {
  return (
    (corners[end] - corners[start] || corners[end + 1] - corners[start + 1] || corners[end + 2] - corners[start + 2]) >
    0
  );
}

import { countVertices } from './joined-mesh';
import { NearestSurface } from './nearest-surface';
import { LEAF_TRIANGLES, type TriangleTree } from './triangle-tree';

/** Barycentric weights of the second and third corners: the centre, then the middle of each edge. */
const CENTER_AND_EDGES = Float64Array.of(1 / 3, 1 / 3, 0.5, 0, 0.5, 0.5, 0, 0.5);
const CENTER = CENTER_AND_EDGES.subarray(0, 2);

/**
 * The greatest distance between two surfaces, both ways, or `atLeast` if that is more. It is taken at the vertices and
 * the triangles' centres of both, and at the middles of the level's edges, which are the long ones.
 */
export function measureSurfaceDistance(source: TriangleTree, level: TriangleTree, atLeast = 0): number {
  return measureOneWay(source, level, CENTER, measureOneWay(level, source, CENTER_AND_EDGES, atLeast));
}

function measureOneWay(from: TriangleTree, to: TriangleTree, samples: Float64Array, atLeast: number): number {
  const { boxes, corners, triangles, firstLeaf, mesh } = from;
  const nearest = new NearestSurface(to);
  const { point } = nearest;
  const visited = new Uint8Array(countVertices(mesh));
  const stack = [1];
  let worstSquared = atLeast * atLeast;
  while (stack.length > 0) {
    const node = stack.pop()!;
    if (boxes[node * 6] > boxes[node * 6 + 3]) continue;
    let radiusSquared = 0;
    for (let axis = 0, at = node * 6; axis < 3; axis++, at++) {
      point[axis] = (boxes[at] + boxes[at + 3]) / 2;
      radiusSquared += (boxes[at + 3] - point[axis]) ** 2;
    }
    // One query clears a whole box that is small beside the worst distance so far.
    if (radiusSquared < 0.6 * worstSquared) {
      const slackSquared = (Math.sqrt(worstSquared) - Math.sqrt(radiusSquared)) ** 2;
      if (nearest.squaredDistance(slackSquared) <= slackSquared) continue;
    }
    if (node < firstLeaf) {
      stack.push(node * 2 + 1, node * 2);
      continue;
    }
    const first = (node - firstLeaf) * LEAF_TRIANGLES;
    for (let entry = first; entry < Math.min(first + LEAF_TRIANGLES, triangles.length); entry++) {
      for (let sample = 0; sample < samples.length; sample += 2) {
        for (let axis = 0, at = entry * 9; axis < 3; axis++, at++) {
          const start = corners[at];
          point[axis] =
            start + samples[sample] * (corners[at + 3] - start) + samples[sample + 1] * (corners[at + 6] - start);
        }
        worstSquared = Math.max(worstSquared, nearest.squaredDistance(worstSquared));
      }
      for (let corner = 0; corner < 3; corner++) {
        const vertex = mesh.indices[triangles[entry] * 3 + corner];
        if (visited[vertex]) continue;
        visited[vertex] = 1;
        for (let axis = 0; axis < 3; axis++) point[axis] = corners[entry * 9 + corner * 3 + axis];
        worstSquared = Math.max(worstSquared, nearest.squaredDistance(worstSquared));
      }
    }
  }
  return Math.max(atLeast, Math.sqrt(worstSquared));
}

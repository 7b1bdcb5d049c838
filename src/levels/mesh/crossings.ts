import { Ray, Triangle, Vector3 } from 'three';
import { LEAF_TRIANGLES, type TriangleTree } from './triangle-tree';

/** Where a line meets a triangle. */
export interface Crossing {
  triangle: number;
  /** Model units along the line. */
  height: number;
  /** Of the triangle's corners. */
  weights: number[];
  /** Between the line and the triangle's normal. */
  cosine: number;
}

const shape = new Triangle();
const vector = new Vector3();
const met = new Vector3();
const ray = new Ray();
const origin = new Float64Array(3);
const inverse = new Float64Array(3);

/** Where the line through `point` along the unit `direction` meets the wanted triangles of a mesh, up to `reach` either way. */
export function findCrossings(
  tree: TriangleTree,
  point: Vector3,
  direction: Vector3,
  reach: number,
  isWanted: (triangle: number) => boolean,
): Crossing[] {
  const { boxes, corners, triangles, firstLeaf } = tree;
  const crossings: Crossing[] = [];
  for (let axis = 0; axis < 3; axis++) {
    origin[axis] = point.getComponent(axis);
    inverse[axis] = 1 / direction.getComponent(axis);
  }
  ray.set(point, direction).recast(-reach);
  const stack = [1];
  while (stack.length > 0) {
    const node = stack.pop()!;
    let near = -reach;
    let far = reach;
    for (let axis = 0, at = node * 6; axis < 3; axis++, at++) {
      const entry = (boxes[at + (inverse[axis] < 0 ? 3 : 0)] - origin[axis]) * inverse[axis];
      const exit = (boxes[at + (inverse[axis] < 0 ? 0 : 3)] - origin[axis]) * inverse[axis];
      if (entry > near) near = entry;
      if (exit < far) far = exit;
    }
    if (near > far) continue;
    if (node < firstLeaf) {
      stack.push(node * 2 + 1, node * 2);
      continue;
    }
    const first = (node - firstLeaf) * LEAF_TRIANGLES;
    for (let entry = first; entry < Math.min(first + LEAF_TRIANGLES, triangles.length); entry++) {
      if (!isWanted(triangles[entry])) continue;
      const { a, b, c } = loadEntry(corners, entry, shape);
      if (!ray.intersectTriangle(a, b, c, false, met)) continue;
      const height = vector.subVectors(met, point).dot(direction);
      const weights = shape.getBarycoord(met, vector)?.toArray();
      if (height > reach || !weights) continue;
      crossings.push({ triangle: triangles[entry], height, weights, cosine: shape.getNormal(vector).dot(direction) });
    }
  }
  return crossings;
}

export function loadEntry(corners: Float32Array, entry: number, target: Triangle): Triangle {
  target.a.fromArray(corners, entry * 9);
  target.b.fromArray(corners, entry * 9 + 3);
  target.c.fromArray(corners, entry * 9 + 6);
  return target;
}

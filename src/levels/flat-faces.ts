import { Triangle, Vector3 } from 'three';
import type { Primitive } from './source-model';

/** Of the greatest angle between a corner's normal and its face's, 1.5 degrees. */
const FLAT_COSINE = 0.99966;
/** Between the square roots of two linear colours. */
const EVEN_COLOR = 0.03;

type Triangles = Pick<Primitive, 'attributes' | 'indices'>;

/**
 * For each triangle, its longest edge if it is flat, or else infinity. A triangle is flat when its corners have one
 * colour, and their normals are square to it.
 */
export function measureFlatEdges(triangles: Triangles): Float32Array {
  return new Float32Array(triangles.indices.length / 3).map((_none, triangle) => flatEdgeOf(triangles, triangle * 3));
}

/** The greatest of `measureFlatEdges`. */
export function measureFlatEdge(triangles: Triangles): number {
  return findGreatest(triangles, flatEdgeOf);
}

export function measureLongestEdge(triangles: Triangles): number {
  return findGreatest(triangles, longestEdgeOf);
}

function findGreatest(triangles: Triangles, measure: typeof flatEdgeOf): number {
  let greatest = 0;
  for (let at = 0; at < triangles.indices.length && greatest < Infinity; at += 3)
    greatest = Math.max(greatest, measure(triangles, at));
  return greatest;
}

const triangle = new Triangle();
const faceNormal = new Vector3();
const cornerNormal = new Vector3();

/** Leaves the corners in `triangle`. */
function longestEdgeOf({ attributes: { position }, indices }: Triangles, at: number): number {
  const { a, b, c } = triangle;
  a.fromArray(position.array, indices[at] * 3);
  b.fromArray(position.array, indices[at + 1] * 3);
  c.fromArray(position.array, indices[at + 2] * 3);
  return Math.sqrt(Math.max(a.distanceToSquared(b), b.distanceToSquared(c), c.distanceToSquared(a)));
}

function flatEdgeOf(triangles: Triangles, at: number): number {
  const { attributes, indices } = triangles;
  const { normal, color } = attributes;
  if (!normal) return Infinity;
  const edge = longestEdgeOf(triangles, at);
  if (triangle.getNormal(faceNormal).lengthSq() === 0) return 0;
  for (let corner = 0; corner < 3; corner++) {
    const vertex = indices[at + corner];
    if (
      cornerNormal
        .fromArray(normal.array, vertex * 3)
        .normalize()
        .dot(faceNormal) < FLAT_COSINE
    )
      return Infinity;
    for (let channel = 0; color && channel < 3; channel++) {
      const own = color.array[vertex * color.itemSize + channel];
      const first = color.array[indices[at] * color.itemSize + channel];
      if (Math.abs(Math.sqrt(own) - Math.sqrt(first)) > EVEN_COLOR) return Infinity;
    }
  }
  return edge;
}

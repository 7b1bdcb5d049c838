import { nextCorner } from '../../levels/mesh/faces';
import type { Vector } from '../../levels/picture/view';
import type { Primitive } from '../../levels/source-model';

// An edge is known by a hash of where its ends are in the world, so that those of different files can be compared.
// The same edge run backwards has the negative hash.

const point = new Float64Array(3);
const words = new Int32Array(point.buffer);

/** 52 well-mixed bits, so that the sum of two is exact and as good as random. */
export function hashPoint(coordinates: ArrayLike<number>, at: number, origin?: Vector): number {
  // Adding zero turns -0 into 0.
  for (let axis = 0; axis < 3; axis++) point[axis] = coordinates[at + axis] + (origin?.[axis] ?? 0);
  return (mixWords(1) >>> 12) * 2 ** 32 + (mixWords(0x5bd1e995) >>> 0);
}

/** From the hashes of its ends. Zero when it has no length. */
export function hashEdge(start: number, end: number): number {
  return Math.sign(end - start) * (start + end);
}

/** For each corner, the edge to the next one of its triangle. */
export function hashEdges({ attributes, indices, parts }: Primitive, origin: Vector): Float64Array {
  const points = new Float64Array(parts.length);
  for (let vertex = 0; vertex < points.length; vertex++)
    points[vertex] = hashPoint(attributes.position.array, vertex * 3, origin);
  const edges = new Float64Array(indices.length);
  for (let at = 0; at < edges.length; at++) edges[at] = hashEdge(points[indices[at]], points[indices[nextCorner(at)]]);
  return edges;
}

/** The edges that are left when each has cancelled one that runs the other way, sorted. There the surface ends. */
export function keepOpen(lists: readonly Float64Array[]): Float64Array {
  const edges = concatenate(lists).sort();
  for (let low = 0, high = edges.length - 1; edges[low] < 0 && edges[high] > 0;) {
    const sum = edges[low] + edges[high];
    if (sum === 0) edges[low++] = edges[high--] = 0;
    else if (sum < 0) low++;
    else high--;
  }
  return edges.filter((edge) => edge !== 0);
}

/** The start and the end, in the world, of the edge from each corner that is chosen. */
export function listEdges(
  { attributes, indices }: Primitive,
  origin: Vector,
  isChosen: (corner: number, nextCorner: number) => boolean,
): Float64Array {
  const ends: number[] = [];
  for (let at = 0; at < indices.length; at++) {
    if (!isChosen(at, nextCorner(at))) continue;
    for (const vertex of [indices[at], indices[nextCorner(at)]])
      for (let axis = 0; axis < 3; axis++) ends.push(attributes.position.array[vertex * 3 + axis] + origin[axis]);
  }
  return Float64Array.from(ends);
}

export function listOpenEdges(primitives: readonly Primitive[], origin: Vector): Float64Array {
  const hashes = primitives.map((primitive) => hashEdges(primitive, origin));
  const open = keepOpen(hashes);
  return concatenate(
    primitives.map((primitive, at) => listEdges(primitive, origin, (corner) => includes(open, hashes[at][corner]))),
  );
}

export function includes(sorted: Float64Array, value: number): boolean {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low < sorted.length && sorted[low] === value;
}

export function concatenate(lists: readonly Float64Array[]): Float64Array {
  const joined = new Float64Array(lists.reduce((sum, { length }) => sum + length, 0));
  lists.reduce((at, list) => (joined.set(list, at), at + list.length), 0);
  return joined;
}

function mixWords(seed: number): number {
  let hash = seed;
  for (let round = 0; round < 8; round++) {
    hash = Math.imul(round < 6 ? hash ^ words[round] : hash, 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return hash;
}

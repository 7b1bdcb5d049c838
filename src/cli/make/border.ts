import type { Vector } from '../../levels/picture/view';
import type { Primitive } from '../../levels/source-model';
import { concatenate, hashEdge, hashPoint, includes, keepOpen, listEdges } from './edges';

// A region's border is where its surface goes on in another's. Its vertices are locked in all of the region's levels.

/** Locks the vertices at the points `from`, and moves them `to` the points beside those. Both are in the world. */
export function lockPoints(primitives: Primitive[], origin: Vector, from: Float64Array, to = from): void {
  if (from.length === 0) return;
  const starts = new Map<number, number>();
  for (let at = 0; at < from.length; at += 3) starts.set(hashPoint(from, at), at);
  for (const primitive of primitives) {
    const { array } = primitive.attributes.position;
    primitive.locked = new Uint8Array(array.length / 3);
    for (let at = 0; at < array.length; at += 3) {
      const start = starts.get(hashPoint(array, at, origin));
      if (start === undefined) continue;
      primitive.locked[at / 3] = 1;
      for (let axis = 0; axis < 3; axis++) array[at + axis] = to[start + axis] - origin[axis];
    }
  }
}

/** The start and the end of each open edge between two locked vertices. */
export function listBorder(primitives: readonly Primitive[], origin: Vector): Float64Array {
  return joinBorders(
    primitives.flatMap((primitive) => {
      const { indices, locked } = primitive;
      return locked
        ? listEdges(primitive, origin, (start, end) => (locked[indices[start]] & locked[indices[end]]) > 0)
        : [];
    }),
  );
}

/** What is left of several borders when those edges that they share are taken out. */
export function joinBorders(borders: readonly Float64Array[]): Float64Array {
  const ends = concatenate(borders);
  const hashes = Float64Array.from({ length: ends.length / 6 }, (_, edge) =>
    hashEdge(hashPoint(ends, edge * 6), hashPoint(ends, edge * 6 + 3)),
  );
  const open = keepOpen([hashes]);
  return ends.filter((_, at) => includes(open, hashes[Math.floor(at / 6)]));
}

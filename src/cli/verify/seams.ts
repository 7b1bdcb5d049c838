import type { Primitive } from '../../levels/source-model';
import type { TileRegion } from '../../levels/tileset/format';
import { listRegions } from '../write/built-region';

/**
 * For each region, the edges along which its source meets another region's of the same input. When every level keeps
 * its region's, no mix of levels has a crack.
 */
export async function findSeams(
  root: TileRegion,
  read: (mesh: string) => Promise<Primitive[]>,
): Promise<Map<TileRegion, number[]>> {
  const openEdges = new Map<TileRegion, Float64Array>();
  const inputs = new Map<number, TileRegion[]>();
  for (const leaf of listRegions(root).filter(({ children, copies }) => children.length === 0 && !copies)) {
    if (!inputs.get(leaf.firstPart)?.push(leaf)) inputs.set(leaf.firstPart, [leaf]);
  }
  const seams = new Map<TileRegion, number[]>();
  for (const leaves of inputs.values()) {
    if (leaves.length === 1) continue;
    for (const leaf of leaves) openEdges.set(leaf, keepRuns(listEdges(await read(leaf.levels[0].mesh!)), 1));
    const shared = new Set(keepRuns(concatenate([...openEdges.values()]), 2));
    for (const [leaf, edges] of openEdges) seams.set(leaf, [...edges.filter((edge) => shared.has(edge))]);
    openEdges.clear();
  }
  for (const region of listRegions(root).reverse()) {
    const ofChildren = Float64Array.from(region.children.flatMap((child) => seams.get(child) ?? []));
    if (ofChildren.length > 0) seams.set(region, [...keepRuns(ofChildren, 1)]);
  }
  return seams;
}

/** A number for each edge of each triangle, made from its two positions in either order. */
export function listEdges(primitives: readonly Primitive[]): Float64Array {
  return concatenate(
    primitives.map(({ attributes, indices, parts }) => {
      const words = new Int32Array(attributes.position.array.buffer);
      const points = Float64Array.from(parts, (_, vertex) => hashPoint(words, vertex * 3));
      const edges = new Float64Array(indices.length);
      let count = 0;
      for (let at = 0; at < indices.length; at += 3) {
        const [a, b, c] = [points[indices[at]], points[indices[at + 1]], points[indices[at + 2]]];
        if (a === b || b === c || c === a) continue;
        edges[count++] = a + b;
        edges[count++] = b + c;
        edges[count++] = c + a;
      }
      return edges.subarray(0, count);
    }),
  );
}

/** 52 well-mixed bits, so that the sum of two is exact and as good as random. */
function hashPoint(words: Int32Array, start: number): number {
  const mix = (hash: number): number => {
    for (let round = 0; round < 6; round++) {
      hash = Math.imul(hash ^ (round % 2 ? 0 : words[start + round / 2]), 0x85ebca6b);
      hash ^= hash >>> 15;
    }
    return hash;
  };
  return (mix(1) >>> 12) * 2 ** 32 + (mix(0x5bd1e995) >>> 0);
}

/** The values that come exactly `length` times. */
function keepRuns(values: Float64Array, length: number): Float64Array {
  return values
    .sort()
    .filter(
      (value, at) => values[at - 1] !== value && values[at + length - 1] === value && values[at + length] !== value,
    );
}

function concatenate(arrays: Float64Array[]): Float64Array {
  const joined = new Float64Array(arrays.reduce((sum, { length }) => sum + length, 0));
  arrays.reduce((at, array) => (joined.set(array, at), at + array.length), 0);
  return joined;
}

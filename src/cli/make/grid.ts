import { boxRadius, emptyBox, growBoxByPoints } from '../../core/box';
import type { Primitive } from '../../levels/source-model';

/** Half a millimetre in a model that is 500 m across, which keeps a decal off its wall. */
const STEPS_PER_RADIUS = 2 ** 19;
const STEPS_PER_SHORT_EDGE = 32;
/** The share of edges that are shorter than a short one. */
const SHORT_SHARE = 0.05;
const EDGE_SAMPLES = 4096;
/** meshopt's exponential filter holds a sign and 23 bits. One is left for a proxy that stands out. */
const MOST_STEPS = 2 ** 22;

/**
 * Moves all positions to one grid, and returns its step as a power of two. They then compress well, and since levels
 * keep to the source's vertices, neighbouring tiles still meet exactly.
 */
export function snapToGrid(primitives: readonly Primitive[]): number {
  const box = emptyBox();
  for (const { attributes } of primitives) growBoxByPoints(box, attributes.position.array);
  const wanted = Math.min(boxRadius(box) / STEPS_PER_RADIUS, measureShortEdge(primitives) / STEPS_PER_SHORT_EDGE);
  const exponent = fitExponent(Math.floor(Math.log2(wanted)), Math.max(...box.map(Math.abs)));
  const step = 2 ** exponent;
  for (const { attributes } of primitives) {
    const { array } = attributes.position;
    for (let at = 0; at < array.length; at++) array[at] = Math.round(array[at] / step) * step;
  }
  return exponent;
}

/** The least exponent from `wanted` on at which values up to `reach` can be stored. */
export function fitExponent(wanted: number, reach: number): number {
  return Math.max(wanted, Math.ceil(Math.log2(reach / MOST_STEPS)), -100);
}

function measureShortEdge(primitives: readonly Primitive[]): number {
  const triangles = primitives.reduce((sum, { indices }) => sum + indices.length / 3, 0);
  const stride = 3 * Math.ceil(triangles / EDGE_SAMPLES);
  const lengths: number[] = [];
  for (const { attributes, indices } of primitives) {
    const { array } = attributes.position;
    for (let at = 0; at < indices.length; at += stride) {
      const length = Math.hypot(
        ...[0, 1, 2].map((axis) => array[indices[at] * 3 + axis] - array[indices[at + 1] * 3 + axis]),
      );
      if (length > 0) lengths.push(length);
    }
  }
  return lengths.sort((a, b) => a - b)[Math.floor(lengths.length * SHORT_SHARE)] ?? Infinity;
}

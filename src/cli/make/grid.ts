import { boxRadius, emptyBox, growBoxByPoints } from '../../core/box';
import { sumTriangles, type Primitive } from '../../levels/source-model';

// A grid is given by its step, as a power of two.

/** Half a millimetre in a model that is 500 m across, which keeps a decal off its wall. */
const STEPS_PER_RADIUS = 2 ** 19;
/** A border's grid is coarser, so that a level over thousands of files can still hold it. */
const BORDER_STEPS_PER_RADIUS = 2 ** 15;
const STEPS_PER_SHORT_EDGE = 32;
/** The share of edges that are shorter than a short one. */
const SHORT_SHARE = 0.05;
const EDGE_SAMPLES = 4096;
/** meshopt's exponential filter holds a sign and 23 bits. One is left for a proxy that stands out. */
const MOST_STEPS = 2 ** 22;
const LEAST_EXPONENT = -100;

export interface Grids {
  /** For the model's positions. */
  exponent: number;
  /** The coarsest that its border may be moved to. */
  borderExponent: number;
}

export function chooseGrids(primitives: readonly Primitive[]): Grids {
  const box = emptyBox();
  for (const { attributes } of primitives) growBoxByPoints(box, attributes.position.array);
  const mostStep = measureShortEdge(primitives) / STEPS_PER_SHORT_EDGE;
  const choose = (stepsPerRadius: number): number =>
    fitExponent(
      Math.floor(Math.log2(Math.min(boxRadius(box) / stepsPerRadius, mostStep))),
      Math.max(...box.map(Math.abs)),
    );
  return { exponent: choose(STEPS_PER_RADIUS), borderExponent: choose(BORDER_STEPS_PER_RADIUS) };
}

/**
 * Moves all positions to one grid that also holds the `kept` coordinates, and returns it. They then compress well, and
 * since levels keep to the source's vertices, neighbouring tiles still meet exactly.
 */
export function snapToGrid(primitives: readonly Primitive[], kept: Float64Array = new Float64Array()): number {
  const exponent = Math.min(chooseGrids(primitives).exponent, findExponent(kept));
  for (const { attributes } of primitives) snap(attributes.position.array, exponent);
  return exponent;
}

export function snap(coordinates: Float32Array | Float64Array, exponent: number): void {
  const step = 2 ** exponent;
  for (let at = 0; at < coordinates.length; at++) coordinates[at] = Math.round(coordinates[at] / step) * step;
}

/** The coarsest grid that the coordinates lie on. */
export function findExponent(coordinates: Float64Array): number {
  let exponent = -LEAST_EXPONENT;
  for (const value of coordinates) while (exponent > LEAST_EXPONENT && value % 2 ** exponent !== 0) exponent--;
  return exponent;
}

/** The least exponent from `wanted` on at which values up to `reach` can be stored. */
export function fitExponent(wanted: number, reach: number): number {
  return Math.max(wanted, Math.ceil(Math.log2(reach / MOST_STEPS)), LEAST_EXPONENT);
}

function measureShortEdge(primitives: readonly Primitive[]): number {
  const stride = 3 * Math.ceil(sumTriangles(primitives) / EDGE_SAMPLES);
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

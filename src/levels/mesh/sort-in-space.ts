import { emptyBox, growBoxByPoints } from '../../core/box';

/** Of each axis, in each of the two words of a point's key. */
const BITS = 8;
const DIGIT_BITS = 8;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;

/** Each byte with two zeros between its bits. */
const SPREAD = Uint32Array.from({ length: 1 << BITS }, (_, byte) => parseInt(byte.toString(2), 8));

/** The numbers of points, given as x, y, z triples, in Morton order. */
export function sortInSpace(points: Float32Array): Uint32Array {
  const count = points.length / 3;
  const box = growBoxByPoints(emptyBox(), points);
  const scale = (2 ** (2 * BITS) - 1) / (Math.max(box[3] - box[0], box[4] - box[1], box[5] - box[2]) || 1);
  const [low, high] = [new Uint32Array(count), new Uint32Array(count)];
  let [order, sorted] = [new Uint32Array(count), new Uint32Array(count)];
  for (let point = 0; point < count; point++) {
    order[point] = point;
    for (let axis = 0; axis < 3; axis++) {
      const cell = (points[point * 3 + axis] - box[axis]) * scale;
      low[point] |= SPREAD[cell & (SPREAD.length - 1)] << axis;
      high[point] |= SPREAD[cell >> BITS] << axis;
    }
  }
  const starts = new Uint32Array(DIGIT_MASK + 2);
  for (const keys of [low, high]) {
    for (let shift = 0; shift < 3 * BITS; shift += DIGIT_BITS) {
      starts.fill(0);
      for (let at = 0; at < count; at++) starts[((keys[at] >> shift) & DIGIT_MASK) + 1]++;
      for (let digit = 1; digit <= DIGIT_MASK; digit++) starts[digit] += starts[digit - 1];
      for (let at = 0; at < count; at++) sorted[starts[(keys[order[at]] >> shift) & DIGIT_MASK]++] = order[at];
      [order, sorted] = [sorted, order];
    }
  }
  return order;
}

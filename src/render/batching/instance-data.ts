import type { Vector3 } from 'three';
import type { Dither } from '../../core/dither';
import { SHAPE_STRIDE, type Placements } from '../../core/placements';
import type { PaintedCrowd } from '../draw';

/**
 * A copy's `Dither` rides in the unused bottom row of its matrix, scaled until it no longer changes any product. It
 * needs no attribute of its own, and passes that override the material are not disturbed.
 */
export const DITHER_UNIT = 2 ** -60;
/** Where it goes among a matrix's 16 elements. */
export const DITHER_ELEMENT = 3;

/**
 * Writes a placement's matrix relative to `origin`, which keeps floats exact far from the world's origin.
 * `signX` is -1 for copies that are drawn under a mirrored parent.
 */
export function writeMatrix(
  { shapes, origins }: Placements<unknown>,
  id: number,
  origin: Vector3,
  signX: number,
  dither: Dither,
  target: Float32Array,
  at: number,
): void {
  for (let from = id * SHAPE_STRIDE, to = at; to < at + 12; from += 3, to += 4) {
    target[to] = shapes[from] * signX;
    target[to + 1] = shapes[from + 1];
    target[to + 2] = shapes[from + 2];
  }
  target[at + DITHER_ELEMENT] = dither * DITHER_UNIT;
  target[at + 12] = (origins[id * 3] - origin.x) * signX;
  target[at + 13] = origins[id * 3 + 1] - origin.y;
  target[at + 14] = origins[id * 3 + 2] - origin.z;
  target[at + 15] = 1;
}

export function writeColor(
  placements: Placements<PaintedCrowd>,
  id: number,
  slot: number,
  tint: readonly number[] | null,
  target: Float32Array,
  at: number,
): void {
  const { slotColors, instanceColors } = placements.owners[id]!;
  if (tint) {
    for (let channel = 0; channel < 3; channel++) target[at + channel] = tint[channel];
  } else if (instanceColors) {
    const own = placements.instances[id] * 3;
    for (let channel = 0; channel < 3; channel++) target[at + channel] = instanceColors[own + channel];
  } else {
    for (let channel = 0; channel < 3; channel++) target[at + channel] = slotColors[slot * 3 + channel];
  }
}

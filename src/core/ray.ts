import type { Ray } from 'three';
import { emptyBox } from './box';
import { CENTER_OFFSET, HALF_SIZE, SHAPE_STRIDE, type Placements } from './placements';

/** `box` holds the least x, y and z from `at` on, then the greatest. */
export function crossesBox({ origin, direction }: Ray, box: ArrayLike<number>, at = 0): boolean {
  let near = 0;
  let far = Infinity;
  for (let axis = 0; axis < 3; axis++) {
    const start = axis === 0 ? origin.x : axis === 1 ? origin.y : origin.z;
    const perUnit = 1 / (axis === 0 ? direction.x : axis === 1 ? direction.y : direction.z);
    const entry = (box[at + axis + (perUnit < 0 ? 3 : 0)] - start) * perUnit;
    const exit = (box[at + axis + (perUnit < 0 ? 0 : 3)] - start) * perUnit;
    // A ray along a face gives NaN, which fails both tests and so rules nothing out.
    if (entry > near) near = entry;
    if (exit < far) far = exit;
    if (near > far) return false;
  }
  return near < Infinity;
}

const bounds = emptyBox();

export function crossesPlacement(ray: Ray, { origins, shapes }: Placements<unknown>, id: number): boolean {
  for (let axis = 0, at = id * SHAPE_STRIDE; axis < 3; axis++, at++) {
    const center = origins[id * 3 + axis] + shapes[at + CENTER_OFFSET];
    bounds[axis] = center - shapes[at + HALF_SIZE];
    bounds[axis + 3] = center + shapes[at + HALF_SIZE];
  }
  return crossesBox(ray, bounds);
}

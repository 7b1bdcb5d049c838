import type { Ray } from 'three';
import { emptyBox, type Box } from './box';
import { HALF_SIZE, SHAPE_STRIDE, type Placements } from './placements';

export function crossesBox({ origin, direction }: Ray, box: Readonly<Box>): boolean {
  let near = 0;
  let far = Infinity;
  for (let axis = 0; axis < 3; axis++) {
    const a = (box[axis] - origin.getComponent(axis)) / direction.getComponent(axis);
    const b = (box[axis + 3] - origin.getComponent(axis)) / direction.getComponent(axis);
    // A ray along a face gives NaN, which fails both tests and so rules nothing out.
    if (Math.min(a, b) > near) near = Math.min(a, b);
    if (Math.max(a, b) < far) far = Math.max(a, b);
  }
  return near <= far && near < Infinity;
}

const bounds = emptyBox();

export function crossesPlacement(ray: Ray, placements: Placements<unknown>, id: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const half = placements.shapes[id * SHAPE_STRIDE + HALF_SIZE + axis];
    bounds[axis] = placements.center(id, axis) - half;
    bounds[axis + 3] = placements.center(id, axis) + half;
  }
  return crossesBox(ray, bounds);
}

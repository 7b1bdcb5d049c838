import { SCALE, SHAPE_STRIDE } from '../../core/placements';
import type { Pass } from '../pass';

/** Things are drawn larger towards the corners of a perspective view than their distance says. */
const CORNER_MAGNIFICATION = 1.5;

/** The centre's offset from the placement's origin, then the half size. */
const box = new Float32Array(6);

/** The most that one model unit of an entry of the draw list covers, in viewport heights. */
export function measureMagnification({ list, placements, selection: { view } }: Pass, entry: number): number {
  const id = list.placements[entry];
  const cell = list.isBlock[entry] ? list.cells[entry] : null;
  const heights = ((cell?.mostScale ?? placements.shapes[id * SHAPE_STRIDE + SCALE]) * view.focalLength) / 2;
  if (view.orthographic) return heights;
  if (!cell) placements.transformBox(id, list.regions[entry].bounds, box, 0);
  let distanceSquared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const eye = view.eye.getComponent(axis);
    const gap = cell
      ? Math.max(cell.bounds[axis] - eye, eye - cell.bounds[axis + 3])
      : Math.abs(placements.origins[id * 3 + axis] + box[axis] - eye) - box[axis + 3];
    if (gap > 0) distanceSquared += gap * gap;
  }
  return (heights * CORNER_MAGNIFICATION) / Math.sqrt(distanceSquared);
}

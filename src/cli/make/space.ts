import { Box3, Vector3, type Matrix4 } from 'three';
import { boxCenter, boxRadius, emptyBox, growBox, type Box } from '../../core/box';
import type { Vector } from '../../levels/picture/view';
import type { Shape } from '../read/input';

/** A model this many of its own radii from zero has lost six of a float's 24 bits. */
const FAR_RADII = 64;
/** At this many units a float's step is a thousandth, which shows as jitter. */
const FAR_UNITS = 10_000;

export const ZERO: Vector = [0, 0, 0];

/** Zero, or a round point near a box that lies too far out for 32-bit floats. */
export function chooseOrigin(box: Box): Vector {
  const radius = boxRadius(box);
  const isNear = Math.hypot(...boxCenter(box)) <= Math.max(2 * radius, Math.min(FAR_RADII * radius, FAR_UNITS));
  return isNear ? ZERO : roundCenterOf(box);
}

/** It lies on any grid that is finer than the box. */
export function roundCenterOf(box: Box): Vector {
  const step = 2 ** Math.floor(Math.log2(boxRadius(box) || 1));
  const [x, y, z] = boxCenter(box).map((value) => Math.round(value / step) * step + 0);
  return [x, y, z];
}

export function moveBox(box: Box, by: Vector): Box {
  return box.map((value, at) => value + by[at % 3]) as Box;
}

export function transformBox(box: Box, matrix: Matrix4): Box {
  const { min, max } = new Box3().setFromArray(box).applyMatrix4(matrix);
  return [...min.toArray(), ...max.toArray()];
}

export function joinBoxes(boxes: readonly Box[]): Box {
  return boxes.reduce((joined, box) => growBox(joined, box), emptyBox());
}

/** Of the vertices in use. A NaN makes the box NaN. */
export function measureShapes(shapes: readonly Shape[]): Box {
  const box = new Box3();
  const point = new Vector3();
  for (const { geometry, start, count } of shapes) {
    const positions = geometry.getAttribute('position');
    const indices = geometry.index?.array;
    for (let at = start; at < start + count; at++)
      box.expandByPoint(point.fromBufferAttribute(positions, indices ? indices[at] : at));
  }
  return [...box.min.toArray(), ...box.max.toArray()];
}

/** Cuts things into `count` groups of near neighbours, of about one size, by halving at medians. */
export function groupInSpace<Thing>(things: Thing[], count: number, placeOf: (thing: Thing) => Vector): Thing[][] {
  if (count <= 1 || things.length <= 1) return [things];
  const box = joinBoxes(things.map(placeOf).map((place): Box => [...place, ...place]));
  const extents = [0, 1, 2].map((axis) => box[axis + 3] - box[axis]);
  const axis = extents.indexOf(Math.max(...extents));
  const sorted = things.toSorted((a, b) => placeOf(a)[axis] - placeOf(b)[axis]);
  const lowCount = count >> 1;
  const middle = Math.max(1, Math.round((things.length * lowCount) / count));
  return [
    ...groupInSpace(sorted.slice(0, middle), lowCount, placeOf),
    ...groupInSpace(sorted.slice(middle), count - lowCount, placeOf),
  ];
}

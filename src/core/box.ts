/** An axis-aligned box. */
export type Box = [minX: number, minY: number, minZ: number, maxX: number, maxY: number, maxZ: number];

export function emptyBox(): Box {
  return [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
}

/** Grows `box` to hold `other`, and returns it. */
export function growBox(box: Box, other: Readonly<Box>): Box {
  for (let axis = 0; axis < 3; axis++) {
    box[axis] = Math.min(box[axis], other[axis]);
    box[axis + 3] = Math.max(box[axis + 3], other[axis + 3]);
  }
  return box;
}

/** Grows `box` to hold points given as x, y, z triples, and returns it. A NaN makes the box NaN. */
export function growBoxByPoints(box: Box, points: ArrayLike<number>): Box {
  for (let at = 0; at < points.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = Math.min(box[axis], points[at + axis]);
      box[axis + 3] = Math.max(box[axis + 3], points[at + axis]);
    }
  }
  return box;
}

export function boxCenter(box: Readonly<Box>): [x: number, y: number, z: number] {
  return [(box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2];
}

/** Half the diagonal. */
export function boxRadius(box: Readonly<Box>): number {
  return Math.hypot(box[3] - box[0], box[4] - box[1], box[5] - box[2]) / 2;
}

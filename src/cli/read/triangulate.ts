import earcut, { deviation } from 'earcut';

/** Of the area. */
const MOST_DEVIATION = 1e-3;

/**
 * Cuts a polygon into triangles that face as it does, as places in `corners`, which index the x, y, z of `positions`.
 * `isExact` is false when it crosses itself, so that no triangles have its area.
 */
export function triangulate(
  positions: ArrayLike<number>,
  corners: number[],
): { triangles: number[]; isExact: boolean } {
  const outline = project(positions, corners);
  const count = corners.length;
  const turnAt = (a: number, b: number, c: number): number =>
    (outline[2 * b] - outline[2 * a]) * (outline[2 * c + 1] - outline[2 * a + 1]) -
    (outline[2 * b + 1] - outline[2 * a + 1]) * (outline[2 * c] - outline[2 * a]);

  // A fan keeps the corners that lie on a straight side, where a neighbour may meet it.
  const fan: number[] = [];
  for (let corner = 2; corner < count && !(turnAt(0, corner - 1, corner) < 0); corner++)
    fan.push(0, corner - 1, corner);
  if (fan.length === 3 * (count - 2)) return { triangles: fan, isExact: true };

  const triangles = earcut(outline);
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = triangles.slice(at, at + 3);
    if (turnAt(a, b, c) < 0) [triangles[at + 1], triangles[at + 2]] = [c, b];
  }
  return { triangles, isExact: deviation(outline, null, 2, triangles) < MOST_DEVIATION };
}

/** The x, y pairs of the polygon along the axis that it faces most, counter-clockwise and from its first corner. */
function project(positions: ArrayLike<number>, corners: number[]): number[] {
  const coordinate = (corner: number, axis: number): number =>
    positions[3 * corners[corner] + (axis % 3)] - positions[3 * corners[0] + (axis % 3)];
  let [facing, facingArea] = [0, 0];
  for (let axis = 0; axis < 3; axis++) {
    let area = 0;
    for (let to = 2; to < corners.length; to++)
      area +=
        coordinate(to - 1, axis + 1) * coordinate(to, axis + 2) -
        coordinate(to - 1, axis + 2) * coordinate(to, axis + 1);
    if (Math.abs(area) > Math.abs(facingArea)) [facing, facingArea] = [axis, area];
  }
  const outline: number[] = [];
  for (let corner = 0; corner < corners.length; corner++)
    outline.push(coordinate(corner, facing + 1), Math.sign(facingArea) * coordinate(corner, facing + 2));
  return outline;
}

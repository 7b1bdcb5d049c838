/**
 * A mean normal that is shorter than this stands for faces that turn many ways, as leaves do. Lit as one face they would
 * be too bright towards a light and too dark beside it. So each 2 x 2 pixels share out the corners of a tetrahedron round
 * the mean. Above this length, shortness is rounding.
 */
export const LEAST_SMOOTH_LENGTH = 0.97;
/** Spread adds this many times itself to the roughness, or one glossy normal would light a whole pixel for many leaves. */
export const SPREAD_ROUGHNESS = 3;

/** How far the normals of a mean lie from it, along each axis. */
export function measureSpread(mean: Float64Array): number {
  return Math.sqrt(Math.max(0, LEAST_SMOOTH_LENGTH ** 2 - mean[0] ** 2 - mean[1] ** 2 - mean[2] ** 2) / 3);
}

/** Leaves in `target` the unit normal of one pixel. `axes` holds the view's right, up and direction towards the eye. */
export function scatterNormal(
  mean: Float64Array,
  axes: readonly (readonly number[])[],
  column: number,
  row: number,
  target: Float64Array,
): Float64Array {
  const spread = measureSpread(mean);
  const x = 2 * ((column ^ (row >> 1)) & 1) - 1;
  const y = 2 * ((row ^ (column >> 1)) & 1) - 1;
  for (let axis = 0; axis < 3; axis++)
    target[axis] = mean[axis] + spread * (x * axes[0][axis] + y * axes[1][axis] + x * y * axes[2][axis]);
  const length = Math.sqrt(target[0] ** 2 + target[1] ** 2 + target[2] ** 2) || 1;
  for (let axis = 0; axis < 3; axis++) target[axis] /= length;
  return target;
}

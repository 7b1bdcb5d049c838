import { dot, type Vector } from '../picture/view';

/** The light in the shade, as a share of the sun's. */
export const SHADE = 0.12;
/** A normal that faces away from the sun is not turned all the way round for less light than this. */
export const FAINT_FACING = 0.05;
/** The turn is mostly sideways, or it would change the light from the sky. This share of its rise is left out. */
export const SPARED_UP = 0.7;
/** Of the direct light, however short a proxy's normal is. */
export const LEAST_DIRECT_SHARE = 0.2;

/**
 * Leaves in `target` one normal for a front and the sides that share its pixel, with `weights` that sum to 1. In their mean, a face in
 * the shade would take light from one in the sun. So it is turned until the key light gives it what a multisampled
 * canvas would make of the faces.
 */
export function mixNormals(
  faces: readonly Float64Array[],
  weights: Float64Array,
  toSun: Vector,
  up: Vector,
  target: Float64Array,
): void {
  let root = 0;
  target.fill(0);
  for (let face = 0; face < faces.length; face++) {
    const normal = faces[face];
    // A mean normal is short by the share of the surface that faces every way, which catches a quarter of the light.
    const scattered = Math.max(0, 1 - Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2)) / 4;
    root += weights[face] * Math.sqrt(SHADE + Math.max(0, dot(toSun, normal)) + scattered);
    for (let axis = 0; axis < 3; axis++) target[axis] += weights[face] * normal[axis];
  }
  const wanted = root * root - SHADE;
  const facing = dot(toSun, target);
  const gap = (wanted - facing) * (facing < 0 ? Math.min(1, wanted / FAINT_FACING) : 1);
  const rise = dot(toSun, up);
  for (let axis = 0; axis < 3; axis++)
    target[axis] += ((toSun[axis] - SPARED_UP * rise * up[axis]) * gap) / (1 - SPARED_UP * rise * rise);
}

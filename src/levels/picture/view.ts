export type Vector = readonly [x: number, y: number, z: number];

/** An orthographic camera in model space. Pixel rows run along `up`, so row 0 is the lowest. */
export interface View {
  center: Vector;
  right: Vector;
  up: Vector;
  /** From the model to the eye. */
  toEye: Vector;
  /** Model units. */
  pixelSize: number;
  width: number;
  height: number;
  /** By default the first of `LIGHTS`. */
  light?: Light;
}

export interface Light {
  /** Of unit length, in view space. */
  toSun: Vector;
  /** Without an environment map, metal shows nothing but the sun. */
  hasEnvironment: boolean;
}

/** A square view of `center` from the unit direction `toEye`, upright where that has a meaning. */
export function viewFrom(toEye: Vector, center: Vector, pixelSize: number, sizePx: number): View {
  const [x, y, z] = toEye;
  const level = Math.hypot(x, z);
  const right: Vector = level > 1e-6 ? [z / level, 0, -x / level] : [1, 0, 0];
  const up: Vector = [y * right[2], z * right[0] - x * right[2], -y * right[0]];
  return { center, right, up, toEye, pixelSize, width: sizePx, height: sizePx };
}

/** Unit vectors spread evenly over the sphere. */
export function spreadDirections(count: number): Vector[] {
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  return Array.from({ length: count }, (_, index) => {
    const y = 1 - (2 * index + 1) / count;
    const level = Math.sqrt(1 - y * y);
    const angle = 0.5 + index * goldenAngle;
    return [level * Math.sin(angle), y, level * Math.cos(angle)];
  });
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>, bStart = 0): number {
  return a[0] * b[bStart] + a[1] * b[bStart + 1] + a[2] * b[bStart + 2];
}

export function mix(a: Vector, aScale: number, b: Vector, bScale: number): Vector {
  return [a[0] * aScale + b[0] * bScale, a[1] * aScale + b[1] * bScale, a[2] * aScale + b[2] * bScale];
}

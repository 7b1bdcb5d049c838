import type { Matrix4 } from 'three';
import type { Box } from './box';
import { NO_LEVEL } from './level-numbers';

/** `shapes` holds 16 numbers a placement: a column-major 3 x 3 basis, then these. */
export const SHAPE_STRIDE = 16;
/** From the origin to the centre of the world-space bounds. */
export const CENTER_OFFSET = 9;
export const HALF_SIZE = 12;
/** The most that the basis stretches any direction. */
export const SCALE = 15;

export const MIRRORED = 1;
/** three's instancing lights a sheared copy wrongly. */
export const SHEARED = 2;

/** Where every copy of every model stands, in flat arrays by placement id. */
export class Placements<Owner> {
  /** Doubles, so that survey coordinates stay exact. */
  origins = new Float64Array(0);
  shapes = new Float32Array(0);
  flags = new Uint8Array(0);
  /** The root region's level, for the main view. */
  levels = new Uint8Array(0);
  /** Which of its owner's instances a placement is. */
  instances = new Uint32Array(0);
  /** The `epoch` in which each last moved or changed colour. It wraps, which only costs a needless copy. */
  touchedIn = new Uint16Array(0);
  /** Rises each time an index is read. */
  epoch = 0;
  readonly owners: (Owner | null)[] = [];
  private readonly freeIds: number[] = [];

  get count(): number {
    return this.owners.length - this.freeIds.length;
  }

  /** Makes room for `extra` more at once, so that a million copies carry no slack. */
  reserve(extra: number): void {
    const needed = this.count + extra;
    if (needed > this.flags.length) this.resize(Math.max(needed, Math.ceil(this.flags.length * 1.5)));
  }

  add(owner: Owner, instance: number): number {
    this.reserve(1);
    const id = this.freeIds.pop() ?? this.owners.length;
    this.owners[id] = owner;
    this.instances[id] = instance;
    this.levels[id] = NO_LEVEL;
    this.origins[id * 3] = NaN;
    return id;
  }

  remove(id: number): void {
    this.owners[id] = null;
    if (this.freeIds.push(id) < this.owners.length) return;
    this.owners.length = this.freeIds.length = 0;
    this.resize(0);
  }

  /** Tells whether the matrix differs from the one that was there. */
  setMatrix(id: number, { elements }: Matrix4): boolean {
    const { origins, shapes } = this;
    let hasMoved = false;
    let hasTurned = false;
    for (let axis = 0; axis < 3; axis++) {
      hasMoved ||= origins[id * 3 + axis] !== elements[12 + axis];
      origins[id * 3 + axis] = elements[12 + axis];
      for (let row = 0, at = id * SHAPE_STRIDE + axis * 3; row < 3; row++, at++) {
        hasTurned ||= shapes[at] !== Math.fround(elements[axis * 4 + row]);
        shapes[at] = elements[axis * 4 + row];
      }
    }
    if (hasTurned) this.measureBasis(id);
    return hasMoved || hasTurned;
  }

  /** True when the matrix would move it clear of where it is. */
  isFarFrom(id: number, { elements }: Matrix4): boolean {
    for (let axis = 0; axis < 3; axis++) {
      const size = 2 * this.shapes[id * SHAPE_STRIDE + HALF_SIZE + axis];
      if (Math.abs(elements[12 + axis] - this.origins[id * 3 + axis]) > size) return true;
    }
    return false;
  }

  getMatrix(id: number, target: Matrix4): Matrix4 {
    const { elements } = target.identity();
    for (let axis = 0; axis < 3; axis++) {
      elements[12 + axis] = this.origins[id * 3 + axis];
      for (let row = 0; row < 3; row++) elements[axis * 4 + row] = this.shapes[id * SHAPE_STRIDE + axis * 3 + row];
    }
    return target;
  }

  setBounds(id: number, modelBounds: Readonly<Box>): void {
    this.transformBox(id, modelBounds, this.shapes, id * SHAPE_STRIDE + CENTER_OFFSET);
  }

  /** Writes the world-space bounds of a box in the model: the centre's offset from the origin, then the half size. */
  transformBox(id: number, box: ArrayLike<number>, target: Float32Array, at: number): void {
    for (let row = 0; row < 3; row++) {
      let center = 0;
      let half = 0;
      for (let axis = 0; axis < 3; axis++) {
        const factor = this.shapes[id * SHAPE_STRIDE + axis * 3 + row] / 2;
        center += factor * (box[axis + 3] + box[axis]);
        half += Math.abs(factor) * (box[axis + 3] - box[axis]);
      }
      target[at + row] = center;
      // Rounding to floats must not shrink the box.
      target[at + 3 + row] = half + (half + Math.abs(center)) * 2 ** -23;
    }
  }

  center(id: number, axis: number): number {
    return this.origins[id * 3 + axis] + this.shapes[id * SHAPE_STRIDE + CENTER_OFFSET + axis];
  }

  /** False for a matrix that has NaN in it or shrinks the model to a point. */
  isDrawable(id: number): boolean {
    const scale = this.shapes[id * SHAPE_STRIDE + SCALE];
    return scale > 0 && Number.isFinite(scale + this.center(id, 0) + this.center(id, 1) + this.center(id, 2));
  }

  private measureBasis(id: number): void {
    const { shapes } = this;
    const x = id * SHAPE_STRIDE;
    const y = x + 3;
    const z = x + 6;
    const xx = dot(shapes, x, x);
    const yy = dot(shapes, y, y);
    const zz = dot(shapes, z, z);
    const skew = Math.abs(dot(shapes, x, y)) + Math.abs(dot(shapes, y, z)) + Math.abs(dot(shapes, z, x));
    const sheared = skew > 0.01 * Math.min(xx, yy, zz) + 1e-6 * Math.max(xx, yy, zz);
    const determinant =
      shapes[x] * (shapes[y + 1] * shapes[z + 2] - shapes[y + 2] * shapes[z + 1]) +
      shapes[x + 1] * (shapes[y + 2] * shapes[z] - shapes[y] * shapes[z + 2]) +
      shapes[x + 2] * (shapes[y] * shapes[z + 1] - shapes[y + 1] * shapes[z]);
    // Gershgorin's bound on the largest stretch; exact without shear.
    shapes[x + SCALE] = Math.sqrt(Math.max(xx, yy, zz) + (sheared ? skew : 0));
    this.flags[id] = (determinant < 0 ? MIRRORED : 0) | (sheared ? SHEARED : 0);
  }

  private resize(capacity: number): void {
    this.origins = refill(new Float64Array(capacity * 3), this.origins);
    this.shapes = refill(new Float32Array(capacity * SHAPE_STRIDE), this.shapes);
    this.flags = refill(new Uint8Array(capacity), this.flags);
    this.levels = refill(new Uint8Array(capacity), this.levels);
    this.touchedIn = refill(new Uint16Array(capacity), this.touchedIn);
    this.instances = refill(new Uint32Array(capacity), this.instances);
  }
}

function dot(values: Float32Array, a: number, b: number): number {
  return values[a] * values[b] + values[a + 1] * values[b + 1] + values[a + 2] * values[b + 2];
}

/** Copies as much of `source` as fits into `target`, and returns `target`. */
export function refill<
  Values extends Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array,
>(target: Values, source: Values): Values {
  target.set(source.subarray(0, target.length));
  return target;
}

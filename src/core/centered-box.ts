import type { Vector3 } from 'three';
import type { Box } from './box';
import { CENTER_OFFSET, SHAPE_STRIDE, type Placements } from './placements';

/** Where a box lies to a plane. */
export const Side = { behind: -1, across: 0, inFront: 1 } as const;

/** A world-space box as its centre and half size. It is reused, as fractions that are passed one by one are allocated. */
export class CenteredBox {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  halfX = 0.5;
  halfY = 0.5;
  halfZ = 0.5;
  /** From the point last given to `measureFrom` to the nearest one of the box. */
  distance = 0.5;
  /** Of its centre over the plane last given to `measureOver`, and how far it reaches up and down from there. */
  height = 0.5;
  reach = 0.5;
  private readonly offsets = new Float32Array(6);

  get radius(): number {
    return Math.sqrt(this.halfX * this.halfX + this.halfY * this.halfY + this.halfZ * this.halfZ);
  }

  setBox(box: Readonly<Box>): this {
    this.x = box[0] + (this.halfX = (box[3] - box[0]) / 2);
    this.y = box[1] + (this.halfY = (box[4] - box[1]) / 2);
    this.z = box[2] + (this.halfZ = (box[5] - box[2]) / 2);
    return this;
  }

  /** The bounds of a whole placement, or of `part`, which is in its model's space. */
  setPlaced(placements: Placements<unknown>, id: number, part: ArrayLike<number> | null): this {
    const { origins } = placements;
    const box = part ? this.offsets : placements.shapes;
    const at = part ? 0 : id * SHAPE_STRIDE + CENTER_OFFSET;
    if (part) placements.transformBox(id, part, box, at);
    this.x = origins[id * 3] + box[at];
    this.y = origins[id * 3 + 1] + box[at + 1];
    this.z = origins[id * 3 + 2] + box[at + 2];
    this.halfX = box[at + 3];
    this.halfY = box[at + 4];
    this.halfZ = box[at + 5];
    return this;
  }

  setRegion(placements: Placements<unknown>, id: number, region: { index: number; bounds: Readonly<Box> }): this {
    return this.setPlaced(placements, id, region.index === 0 ? null : region.bounds);
  }

  measureFrom(point: Vector3): this {
    const x = Math.max(0, Math.abs(this.x - point.x) - this.halfX);
    const y = Math.max(0, Math.abs(this.y - point.y) - this.halfY);
    const z = Math.max(0, Math.abs(this.z - point.z) - this.halfZ);
    this.distance = Math.sqrt(x * x + y * y + z * z);
    return this;
  }

  /** A plane is four numbers from `at`: its normal, then its constant. */
  sideOf(planes: ArrayLike<number>, at: number): number {
    const { height, reach } = this.measureOver(planes, at);
    return height < -reach ? Side.behind : height < reach ? Side.across : Side.inFront;
  }

  measureOver(planes: ArrayLike<number>, at: number): this {
    this.height = planes[at] * this.x + planes[at + 1] * this.y + planes[at + 2] * this.z + planes[at + 3];
    this.reach =
      Math.abs(planes[at]) * this.halfX + Math.abs(planes[at + 1]) * this.halfY + Math.abs(planes[at + 2]) * this.halfZ;
    return this;
  }
}

import { Vector3, type BufferGeometry, type Ray, type TypedArray } from 'three';
import { crossesBox } from '../core/ray';

const LEAF_CORNERS = 3 * 8;
/** Of a box's coordinates, so that rounding loses no ray that grazes it. */
const MARGIN = 1e-6;

const [a, b, c, point] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];

/**
 * A tree of boxes over a geometry's triangles in the order that they have. Making it takes less time than one of
 * three's rays, so a mesh has it from its first. Node 1 is the root, and node `n` has the children `2n` and `2n + 1`.
 */
export class TriangleBoxes {
  private readonly positions: Float32Array;
  private readonly indices: TypedArray | undefined;
  private readonly cornerCount: number;
  private readonly firstLeaf: number;
  private readonly boxes: Float32Array;

  constructor({ index, attributes: { position } }: BufferGeometry) {
    this.positions = readPositions(position);
    this.indices = index?.array;
    this.cornerCount = (index ?? position).count;
    this.firstLeaf = 1 << Math.ceil(Math.log2(Math.max(1, this.cornerCount / LEAF_CORNERS)));
    const boxes = (this.boxes = new Float32Array(2 * this.firstLeaf * 6));
    for (let leaf = 0; leaf < this.firstLeaf; leaf++) this.fitLeaf(leaf);
    for (let node = this.firstLeaf - 1; node > 0; node--) {
      for (let axis = 0, left = node * 12; axis < 3; axis++, left++) {
        boxes[node * 6 + axis] = Math.min(boxes[left], boxes[left + 6]);
        boxes[node * 6 + axis + 3] = Math.max(boxes[left + 3], boxes[left + 9]);
      }
    }
  }

  /** Adds the first corner of each triangle that a ray in the geometry's space meets. */
  castRay(ray: Ray, skipsBacks: boolean, corners: number[], node = 1): void {
    if (!crossesBox(ray, this.boxes, node * 6)) return;
    const leaf = node - this.firstLeaf;
    if (leaf < 0) {
      this.castRay(ray, skipsBacks, corners, 2 * node);
      return this.castRay(ray, skipsBacks, corners, 2 * node + 1);
    }
    for (let at = leaf * LEAF_CORNERS; at + 2 < this.endOf(leaf); at += 3) {
      if (ray.intersectTriangle(this.read(at, a), this.read(at + 1, b), this.read(at + 2, c), skipsBacks, point))
        corners.push(at);
    }
  }

  private fitLeaf(leaf: number): void {
    const { positions, indices, boxes } = this;
    const end = this.endOf(leaf);
    for (let axis = 0, at = (this.firstLeaf + leaf) * 6; axis < 3; axis++, at++) {
      let least = Infinity;
      let most = -Infinity;
      for (let corner = leaf * LEAF_CORNERS; corner < end; corner++) {
        const value = positions[3 * (indices ? indices[corner] : corner) + axis];
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
      const margin = least <= most ? MARGIN * (Math.abs(least) + Math.abs(most)) : 0;
      boxes[at] = least - margin;
      boxes[at + 3] = most + margin;
    }
  }

  private endOf(leaf: number): number {
    return Math.min((leaf + 1) * LEAF_CORNERS, this.cornerCount);
  }

  private read(corner: number, target: Vector3): Vector3 {
    const { positions, indices } = this;
    const at = 3 * (indices ? indices[corner] : corner);
    return target.set(positions[at], positions[at + 1], positions[at + 2]);
  }
}

/** Plain floats are not copied. */
function readPositions(position: BufferGeometry['attributes'][string]): Float32Array {
  const { array, itemSize, count } = position;
  if (array instanceof Float32Array && itemSize === 3 && !('data' in position)) return array;
  const floats = new Float32Array(3 * count);
  for (let at = 0; at < count; at++) point.fromBufferAttribute(position, at).toArray(floats, 3 * at);
  return floats;
}

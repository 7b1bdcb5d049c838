import { BufferAttribute, Color, LineBasicMaterial, LineSegments, Vector3, type Matrix4 } from 'three';
import type { Box } from '../../core/box';

const MOST_BOXES = 4000;
/** The ends of a box's twelve edges. Each bit of a corner's number picks the upper side of one axis. */
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];

const point = new Vector3();
const color = new Color();

/** The edges of many boxes in one draw. */
export class BoxLines extends LineSegments {
  override material = new LineBasicMaterial({ vertexColors: true, fog: false, toneMapped: false });
  private readonly origin = new Vector3();
  private readonly positions = new BufferAttribute(new Float32Array(MOST_BOXES * CORNERS.length * 3), 3);
  private readonly colors = this.positions.clone();
  private vertices = 0;

  constructor() {
    super();
    this.geometry.setAttribute('position', this.positions).setAttribute('color', this.colors).setDrawRange(0, 0);
    this.frustumCulled = this.matrixWorldAutoUpdate = false;
  }

  get isFull(): boolean {
    return this.vertices === this.positions.count;
  }

  /** Corners are kept relative to `origin`, so that they are exact at survey coordinates. */
  restart(origin: Vector3): void {
    this.matrixWorld.setPosition(this.origin.copy(origin));
    this.geometry.setDrawRange(0, (this.vertices = 0));
  }

  addBox(box: Readonly<Box>, style: string, toWorld?: Matrix4): void {
    if (this.isFull) return;
    color.set(style);
    for (const corner of CORNERS) {
      point.set(box[corner & 1 ? 3 : 0], box[corner & 2 ? 4 : 1], box[corner & 4 ? 5 : 2]);
      if (toWorld) point.applyMatrix4(toWorld);
      point.sub(this.origin).toArray(this.positions.array, 3 * this.vertices);
      color.toArray(this.colors.array, 3 * this.vertices++);
    }
    this.geometry.setDrawRange(0, this.vertices);
    for (const attribute of [this.positions, this.colors]) {
      attribute.updateRanges[0] = { start: 0, count: 3 * this.vertices };
      attribute.needsUpdate = true;
    }
  }

  override raycast(): void {}

  override dispose(): void {
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
  }
}

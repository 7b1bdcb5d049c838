import { Matrix4, Vector3 } from 'three';
import type { Box } from '../box';
import { CENTER_OFFSET, SHAPE_STRIDE, type Placements } from '../placements';
import type { Region } from '../region';
import type { View } from '../view';
import type { DepthTiles } from './depth-tiles';

/** From a reversed depth range to the usual one. */
const UNREVERSE = new Matrix4().set(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, 1, 0, 0, 0, 1);
/** Boxes grow by this share of their distance, so that what lies flat on a wall is not taken to be behind it. */
const SLACK = 1e-4;

/** One world-space box at a time, and where it falls on screen. */
export class ScreenBox {
  /** From world space to clip space, with the near plane at z = -w. */
  readonly toClip = new Matrix4();
  readonly center = new Vector3();
  readonly half = new Vector3();
  /** These are set by `project`, in whole pixels within the screen. */
  left = 0;
  bottom = 0;
  right = 0;
  top = 0;
  depth = 0.5;
  private marginPx = 1;
  private eye = new Vector3();
  private readonly offsets = new Float32Array(6);

  constructor(private readonly tiles: DepthTiles) {}

  get areaPx(): number {
    return Math.max(0, this.right - this.left) * Math.max(0, this.top - this.bottom);
  }

  get isWhollyOnScreen(): boolean {
    return this.left > 0 && this.bottom > 0 && this.right < this.tiles.widthPx && this.top < this.tiles.heightPx;
  }

  /** `marginPx` is how far what is drawn may reach past its bounds. */
  follow(view: View, marginPx: number): void {
    this.toClip.copy(view.viewProjection);
    if (view.reversedDepth) this.toClip.premultiply(UNREVERSE);
    this.marginPx = marginPx;
    this.eye = view.eye;
  }

  setBox(box: Readonly<Box>): this {
    this.half.set((box[3] - box[0]) / 2, (box[4] - box[1]) / 2, (box[5] - box[2]) / 2);
    this.center.set(box[0], box[1], box[2]).add(this.half);
    return this;
  }

  setRegion(placements: Placements<unknown>, id: number, region: Region): this {
    const box = region.index === 0 ? placements.shapes : this.offsets;
    const at = region.index === 0 ? id * SHAPE_STRIDE + CENTER_OFFSET : 0;
    if (region.index !== 0) placements.transformBox(id, region.bounds, box, at);
    const { origins } = placements;
    this.center.set(origins[id * 3] + box[at], origins[id * 3 + 1] + box[at + 1], origins[id * 3 + 2] + box[at + 2]);
    this.half.set(box[at + 3], box[at + 4], box[at + 5]);
    return this;
  }

  /** To its nearest point. */
  distanceFromEye(): number {
    const { center, half, eye } = this;
    const x = Math.max(0, Math.abs(center.x - eye.x) - half.x);
    const y = Math.max(0, Math.abs(center.y - eye.y) - half.y);
    const z = Math.max(0, Math.abs(center.z - eye.z) - half.z);
    return Math.sqrt(x * x + y * y + z * z);
  }

  isHidden(): boolean {
    this.project();
    return this.areaPx > 0 && this.tiles.hides(this.left, this.bottom, this.right, this.top, this.depth);
  }

  private project(): void {
    const { center, half, marginPx } = this;
    const { widthPx, heightPx } = this.tiles;
    const m = this.toClip.elements;
    const slack = SLACK * center.manhattanDistanceTo(this.eye);
    let leastX = Infinity;
    let leastY = Infinity;
    let mostX = -Infinity;
    let mostY = -Infinity;
    let nearest = Infinity;
    for (let corner = 0; corner < 8; corner++) {
      const x = center.x + (corner & 1 ? half.x + slack : -half.x - slack);
      const y = center.y + (corner & 2 ? half.y + slack : -half.y - slack);
      const z = center.z + (corner & 4 ? half.z + slack : -half.z - slack);
      const w = m[3] * x + m[7] * y + m[11] * z + m[15];
      const depth = m[2] * x + m[6] * y + m[10] * z + m[14];
      if (!(depth > -w && w > 0)) {
        // It reaches the near plane, and may be anywhere.
        leastX = leastY = nearest = -2;
        mostX = mostY = 2;
        break;
      }
      const screenX = (m[0] * x + m[4] * y + m[8] * z + m[12]) / w;
      const screenY = (m[1] * x + m[5] * y + m[9] * z + m[13]) / w;
      if (screenX < leastX) leastX = screenX;
      if (screenX > mostX) mostX = screenX;
      if (screenY < leastY) leastY = screenY;
      if (screenY > mostY) mostY = screenY;
      if (depth / w < nearest) nearest = depth / w;
    }
    this.left = clampPx(((leastX + 1) / 2) * widthPx - marginPx, widthPx);
    this.right = clampPx(((mostX + 1) / 2) * widthPx + marginPx + 1, widthPx);
    this.bottom = clampPx(((leastY + 1) / 2) * heightPx - marginPx, heightPx);
    this.top = clampPx(((mostY + 1) / 2) * heightPx + marginPx + 1, heightPx);
    this.depth = nearest;
  }
}

function clampPx(value: number, sizePx: number): number {
  return Math.max(0, Math.min(sizePx, value)) | 0;
}

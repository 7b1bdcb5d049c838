import { Matrix4, Vector3 } from 'three';
import { CenteredBox } from '../centered-box';
import type { View } from '../view';
import type { DepthTiles } from './depth-tiles';

/** From a reversed depth range to the usual one. */
const UNREVERSE = new Matrix4().set(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, 1, 0, 0, 0, 1);
/** Boxes grow by this share of their distance, so that what lies flat on a wall is not taken to be behind it. */
const SLACK = 1e-4;

/** One world-space box at a time, and where it falls on screen. */
export class ScreenBox extends CenteredBox {
  /** From world space to clip space, with the near plane at z = -w. */
  readonly toClip = new Matrix4();
  /** These are set by `project`, in whole pixels within the screen. */
  left = 0;
  bottom = 0;
  right = 0;
  top = 0;
  depth = 0.5;
  private marginPx = 1;
  private eye = new Vector3();

  constructor(private readonly tiles: DepthTiles) {
    super();
  }

  get areaPx(): number {
    return Math.max(0, this.right - this.left) * Math.max(0, this.top - this.bottom);
  }

  /** `marginPx` is how far what is drawn may reach past its bounds. */
  follow(view: View, marginPx: number): void {
    this.toClip.copy(view.viewProjection);
    if (view.reversedDepth) this.toClip.premultiply(UNREVERSE);
    this.marginPx = marginPx;
    this.eye = view.eye;
  }

  grow(factor: number): void {
    this.halfX *= factor;
    this.halfY *= factor;
    this.halfZ *= factor;
  }

  isHidden(): boolean {
    this.project();
    return this.areaPx > 0 && this.tiles.hides(this);
  }

  private project(): void {
    const { eye, marginPx } = this;
    const { widthPx, heightPx } = this.tiles;
    const m = this.toClip.elements;
    const slack = SLACK * (Math.abs(this.x - eye.x) + Math.abs(this.y - eye.y) + Math.abs(this.z - eye.z));
    let leastX = Infinity;
    let leastY = Infinity;
    let mostX = -Infinity;
    let mostY = -Infinity;
    let nearest = Infinity;
    for (let corner = 0; corner < 8; corner++) {
      const x = this.x + (corner & 1 ? this.halfX + slack : -this.halfX - slack);
      const y = this.y + (corner & 2 ? this.halfY + slack : -this.halfY - slack);
      const z = this.z + (corner & 4 ? this.halfZ + slack : -this.halfZ - slack);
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

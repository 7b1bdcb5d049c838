import { Matrix4, Vector3 } from 'three';
import { CenteredBox } from '../centered-box';
import type { View } from '../view';
import type { DepthTiles } from './depth-tiles';
import { ScreenRect } from './screen-rect';

/** From a reversed depth range to the usual one. */
const UNREVERSE = new Matrix4().set(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, 1, 0, 0, 0, 1);
/** Boxes grow by this share of their distance, so that what lies flat on a wall is not taken to be behind it. */
const SLACK = 1e-4;
/** In device coordinates, which run from -1 to 1. */
const OFF_SCREEN = 2.5;

/** One world-space box at a time, and where it falls on screen. */
export class ScreenBox extends CenteredBox {
  /** From world space to clip space, with the near plane at z = -w. */
  readonly toClip = new Matrix4();
  /** Set by `isHidden`. */
  readonly rect = new ScreenRect();
  private marginPx = 1;
  private eye = new Vector3();

  constructor(private readonly tiles: DepthTiles) {
    super();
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
    return this.rect.areaPx > 0 && this.tiles.hides(this.rect);
  }

  private project(): void {
    const { eye, marginPx, rect } = this;
    const { widthPx, heightPx } = this.tiles;
    const m = this.toClip.elements;
    const slack = SLACK * (Math.abs(this.x - eye.x) + Math.abs(this.y - eye.y) + Math.abs(this.z - eye.z));
    let leastX = OFF_SCREEN;
    let leastY = OFF_SCREEN;
    let mostX = -OFF_SCREEN;
    let mostY = -OFF_SCREEN;
    let nearest = OFF_SCREEN;
    for (let corner = 0; corner < 8; corner++) {
      const x = this.x + (corner & 1 ? this.halfX + slack : -this.halfX - slack);
      const y = this.y + (corner & 2 ? this.halfY + slack : -this.halfY - slack);
      const z = this.z + (corner & 4 ? this.halfZ + slack : -this.halfZ - slack);
      const w = m[3] * x + m[7] * y + m[11] * z + m[15];
      const depth = m[2] * x + m[6] * y + m[10] * z + m[14];
      if (!(depth > -w && w > 0)) return this.fillScreen();
      const scale = 1 / w;
      const screenX = (m[0] * x + m[4] * y + m[8] * z + m[12]) * scale;
      const screenY = (m[1] * x + m[5] * y + m[9] * z + m[13]) * scale;
      leastX = Math.min(leastX, screenX);
      mostX = Math.max(mostX, screenX);
      leastY = Math.min(leastY, screenY);
      mostY = Math.max(mostY, screenY);
      nearest = Math.min(nearest, depth * scale);
    }
    rect.left = Math.max(0, Math.min(widthPx, ((leastX + 1) / 2) * widthPx - marginPx)) | 0;
    rect.right = Math.max(0, Math.min(widthPx, ((mostX + 1) / 2) * widthPx + marginPx + 1)) | 0;
    rect.bottom = Math.max(0, Math.min(heightPx, ((leastY + 1) / 2) * heightPx - marginPx)) | 0;
    rect.top = Math.max(0, Math.min(heightPx, ((mostY + 1) / 2) * heightPx + marginPx + 1)) | 0;
    rect.depth = nearest;
  }

  /** A box that reaches the near plane may be anywhere. */
  private fillScreen(): void {
    const { rect } = this;
    rect.left = rect.bottom = 0;
    rect.right = this.tiles.widthPx;
    rect.top = this.tiles.heightPx;
    rect.depth = -OFF_SCREEN;
  }
}

import { MathUtils } from 'three';
import type { CenteredBox } from '../../core/centered-box';
import type { View } from '../../core/view';

const COLUMNS = 96;
const ROWS = 54;

/**
 * Stacks boxes in layers as they come, on a coarse grid over the screen. A box goes above all earlier ones that it may
 * overlap, or into their layer if they have its group. So groups within a layer may be drawn in any order.
 */
export class ScreenLayers {
  private readonly layers = new Int32Array(COLUMNS * ROWS);
  private readonly groups = new Int32Array(COLUMNS * ROWS);
  /** Cells under this layer are from before the last `clear`. */
  private floor = 1;
  private top = 0;
  private readonly rows = new Float64Array(12);
  private isSingleEye = true;

  follow({ viewProjection: { elements }, eyeCount }: View): void {
    for (let at = 0; at < 12; at++) this.rows[at] = elements[4 * (at % 4) + (at < 8 ? at >> 2 : 3)];
    this.isSingleEye = eyeCount === 1;
    this.layers.fill((this.top = 0));
  }

  clear(): void {
    this.floor = this.top + 1;
  }

  /** Returns its layer. A `group` of 0 shares with none. */
  add(box: CenteredBox, group: number): number {
    const { layers, groups, rows } = this;
    const { height: w, reach: wReach } = box.measureOver(rows, 8);
    const near = w - wReach;
    const far = w + wReach;
    let left = 0;
    let right = COLUMNS - 1;
    let bottom = 0;
    let top = ROWS - 1;
    if (near > 0 && this.isSingleEye) {
      const { height: x, reach: xReach } = box.measureOver(rows, 0);
      const { height: y, reach: yReach } = box.measureOver(rows, 4);
      left = toCell((x - xReach) / (x < xReach ? near : far), COLUMNS);
      right = toCell((x + xReach) / (x > -xReach ? near : far), COLUMNS);
      bottom = toCell((y - yReach) / (y < yReach ? near : far), ROWS);
      top = toCell((y + yReach) / (y > -yReach ? near : far), ROWS);
    }
    let layer = this.floor;
    for (let row = bottom * COLUMNS; row <= top * COLUMNS; row += COLUMNS) {
      for (let at = row + left; at <= row + right; at++)
        if (layers[at] >= layer) layer = layers[at] + (group !== 0 && groups[at] === group ? 0 : 1);
    }
    for (let row = bottom * COLUMNS; row <= top * COLUMNS; row += COLUMNS) {
      for (let at = row + left; at <= row + right; at++) {
        layers[at] = layer;
        groups[at] = group;
      }
    }
    if (layer > this.top) this.top = layer;
    return layer;
  }
}

function toCell(coordinate: number, cells: number): number {
  return MathUtils.clamp(Math.floor(((coordinate + 1) / 2) * cells), 0, cells - 1);
}

import { Vector3 } from 'three';
import type { Box } from '../../core/box';
import { CenteredBox } from '../../core/centered-box';
import type { Placements } from '../../core/placements';
import { OUTSIDE, type View } from '../../core/view';
import type { Vector } from '../../levels/picture/view';
import type { TileNode } from './tile-node';

const box: Box = [0, 0, 0, 0, 0, 0];
const placed = new CenteredBox();
const center = new Vector3();

/** A box of the model, relative to an origin. */
export function shiftBox(bounds: Readonly<Box>, origin: Vector, target: Box = [0, 0, 0, 0, 0, 0]): Box {
  for (let at = 0; at < 6; at++) target[at] = bounds[at] - origin[at % 3];
  return target;
}

/** Tells which regions of one placed tileset a view holds. */
export class Sight {
  private id = 0;
  private origin!: Vector;
  private view!: View;

  constructor(private readonly placements: Placements<unknown>) {}

  /** `id` is a placement of the frame that `node` has. */
  aim(node: TileNode, id: number, view: View): this {
    this.id = id;
    this.origin = node.frame.origin;
    this.view = view;
    return this;
  }

  readonly sees = (node: TileNode): boolean => this.view.classify(this.locate(node)) !== OUTSIDE;

  /** As selection measures it: to the farther of the region's box and its sphere. */
  distanceTo(node: TileNode, scale: number): number {
    const { eye } = this.view;
    const { x, y, z } = this.locate(node);
    return Math.max(placed.measureFrom(eye).distance, center.set(x, y, z).distanceTo(eye) - node.record.radius * scale);
  }

  private locate({ record }: TileNode): CenteredBox {
    return placed.setPlaced(this.placements, this.id, shiftBox(record.bounds, this.origin, box));
  }
}

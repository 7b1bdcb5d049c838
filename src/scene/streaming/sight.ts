import { Vector3 } from 'three';
import type { Box } from '../../core/box';
import type { Placements } from '../../core/placements';
import { OUTSIDE, type View } from '../../core/view';
import type { Vector } from '../../levels/picture/view';
import type { Crowd } from '../placing/crowd';
import type { Node } from './tileset';

const box: Box = [0, 0, 0, 0, 0, 0];
const placed = new Float32Array(6);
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

  constructor(private readonly placements: Placements<Crowd>) {}

  /** `id` is a placement of the frame that `node` has. */
  aim(node: Node, id: number, view: View): this {
    this.id = id;
    this.origin = node.frame.origin;
    this.view = view;
    return this;
  }

  readonly sees = (node: Node): boolean => {
    this.locate(node);
    return this.view.classify(center.x, center.y, center.z, placed[3], placed[4], placed[5]) !== OUTSIDE;
  };

  /** As selection measures it: to the farther of the region's box and its sphere. */
  distanceTo(node: Node, scale: number): number {
    this.locate(node);
    const offset = center.sub(this.view.eye);
    const gaps = offset.toArray().map((length, axis) => Math.max(0, Math.abs(length) - placed[3 + axis]));
    return Math.max(Math.hypot(...gaps), offset.length() - node.record.radius * scale);
  }

  private locate({ record }: Node): void {
    const { placements, id } = this;
    placements.transformBox(id, shiftBox(record.bounds, this.origin, box), placed, 0);
    const { origins } = placements;
    center.set(origins[id * 3] + placed[0], origins[id * 3 + 1] + placed[1], origins[id * 3 + 2] + placed[2]);
  }
}

import type { Matrix4 } from 'three';
import { Side, type CenteredBox } from '../centered-box';
import type { View } from '../view';
import { NearFirst } from './near-first';

/** An occluder that reaches less far in depth than this many pixels would across is shallow. */
const MOST_SHALLOW_PX = 128;
/** Its turn comes this share later, so that what lies flat on it is not taken to be behind it. */
const SLACK = 1e-3;

/** Where the planes of a `Sight` start. The last gives clip space's w. */
const NEAR = 16;
const W = 20;

/** The frustum in the space of the world or of a model. In each, a point has the same height over the near plane. */
export class Sight {
  /** Left, right, bottom, top, near and w, of four numbers each. */
  readonly planes = new Float64Array(W + 4);

  /** `toClip` has the near plane at z = -w. */
  follow({ elements }: Matrix4): void {
    for (let at = 0; at < W + 4; at++) {
      const column = 4 * (at & 3);
      this.planes[at] = elements[column + 3] + (at >= W ? 0 : (at & 4 ? -1 : 1) * elements[column + (at >> 3)]);
    }
  }

  misses(box: CenteredBox): boolean {
    for (let at = 0; at <= NEAR; at += 4) if (box.sideOf(this.planes, at) === Side.behind) return true;
    return false;
  }

  isCutByNearPlane(box: CenteredBox): boolean {
    return box.sideOf(this.planes, NEAR) !== Side.inFront;
  }
}

/** Gives things their turns as a plane moves away from the eye. A thing is two whole numbers: a kind, and an item. */
export class Sweep extends NearFirst {
  readonly world = new Sight();
  /** Pixels for a unit of height over the near plane, where w is 1. */
  private pixelsPerHeight = 0.5;
  private keepsDepth = false;

  /** With `keepsDepth`, nothing counts as shallow. */
  begin(toClip: Matrix4, view: View, keepsDepth: boolean): void {
    const { planes } = this.world;
    this.size = 0;
    this.keepsDepth = keepsDepth;
    this.world.follow(toClip);
    this.pixelsPerHeight =
      view.pixelsPerUnit / Math.sqrt(planes[NEAR] ** 2 + planes[NEAR + 1] ** 2 + planes[NEAR + 2] ** 2);
  }

  /** Its turn comes when the sweep reaches it. */
  addAtFront(kind: number, item: number, box: CenteredBox, { planes }: Sight): void {
    const { height, reach } = box.measureOver(planes, NEAR);
    this.distance = height - reach;
    this.add(kind, item);
  }

  /** A shallow one waits until the sweep has passed it, and can then be painted without depth, which is much quicker. */
  addOccluder(kind: number, item: number, box: CenteredBox, sight: Sight): void {
    if (!this.isShallow(box, sight)) return this.addAtFront(kind, item, box, sight);
    const { height, reach } = box.measureOver(sight.planes, NEAR);
    this.distance = (height + reach) * (1 + SLACK);
    this.add(kind, item);
  }

  isShallow(box: CenteredBox, { planes }: Sight): boolean {
    const { height: w } = box.measureOver(planes, W);
    return !this.keepsDepth && 2 * box.measureOver(planes, NEAR).reach * this.pixelsPerHeight < MOST_SHALLOW_PX * w;
  }
}

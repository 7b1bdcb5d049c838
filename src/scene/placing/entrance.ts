import type { Template } from '../template/template';
import type { NodeWatch } from '../watch/node-watch';

/** What one frame takes on of each, if it takes on nothing else. */
const STAND_INS_PER_FRAME = 300;
const TRIANGLES_PER_FRAME = 30_000;

/** Spreads the first appearance of many models over frames, as three measures and uploads each when it first draws it. */
export class Entrance {
  private spentShare = 0;
  private readonly seen = new WeakSet<Template>();

  nextFrame(): void {
    this.spentShare = 0;
  }

  /** False when this frame has had enough. The first to ask is always let in. */
  admit(template: Template, nodes: readonly NodeWatch[], copies: number): boolean {
    if (this.spentShare >= 1) return false;
    this.spentShare += (nodes.length * copies) / STAND_INS_PER_FRAME;
    if (!this.seen.has(template))
      for (const { mesh } of nodes) this.spentShare += (mesh?.triangles ?? 0) / TRIANGLES_PER_FRAME;
    this.seen.add(template);
    return true;
  }
}

import type { Graph } from '../../graph/graph';
import type { NodeWatch } from '../../graph/watch/node-watch';

/** What one frame takes on of each, if it takes on nothing else. */
const OBJECTS_PER_FRAME = 300;
const TRIANGLES_PER_FRAME = 30_000;

/** Spreads the first appearance of many models over frames, as three measures and uploads each when it first draws it. */
export class Entrance {
  private spentShare = 0;
  private readonly seen = new WeakSet<Graph>();

  nextFrame(): void {
    this.spentShare = 0;
  }

  /** False when this frame has had enough. The first to ask is always let in. */
  admit(graph: Graph, nodes: readonly NodeWatch[], copies: number): boolean {
    if (this.spentShare >= 1) return false;
    this.spentShare += (nodes.length * copies) / OBJECTS_PER_FRAME;
    if (!this.seen.has(graph))
      for (const { mesh } of nodes) this.spentShare += (mesh?.triangles ?? 0) / TRIANGLES_PER_FRAME;
    this.seen.add(graph);
    return true;
  }
}

import type { Object3D } from 'three';
import { SharedPool } from '../core/shared-pool';
import type { AuthoredThresholds } from '../core/thresholds';
import { Graph } from './graph';
import type { Merger } from './planner';
import type { Watches } from './watch/watches';

/** Makes a world's graphs. Those of the same loaded model are shared. */
export class Graphs {
  private readonly shared = new SharedPool<string, Graph>();
  private readonly unshared = new WeakSet<Graph>();

  /** Without a `merger`, three draws all meshes. */
  constructor(
    readonly watches: Watches,
    private readonly merger: Merger | null,
  ) {}

  create(root: Object3D, isMounted: boolean, authored: AuthoredThresholds | null): Graph {
    const graph = new Graph(root, isMounted, authored, this.watches, this.merger);
    this.unshared.add(graph);
    return graph;
  }

  share(key: string, createRoot: () => Object3D, authored: AuthoredThresholds | null): Graph {
    return this.shared.acquire(key, () => new Graph(createRoot(), false, authored, this.watches, this.merger));
  }

  release(graph: Graph): void {
    if (this.unshared.has(graph)) graph.dispose();
    else this.shared.release(graph);
  }

  /** Frees what nobody uses any more. Not during a render. */
  sweep(): void {
    this.shared.sweep();
    this.merger?.models.sweep();
    this.watches.materials.sweep();
  }
}

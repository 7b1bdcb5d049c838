import type { Object3D } from 'three';
import { steadyTurnSize, turnSize } from '../core/roster';
import type { AuthoredThresholds } from '../core/thresholds';
import { Change } from './watch/change';
import { IS_EMPTY } from './watch/mesh-watch';
import { NodeWatch } from './watch/node-watch';
import { Layout } from './layout';
import { findLevelSets } from './level-set';
import { Planner, type Merger } from './planner';
import type { User } from './user';
import type { Watches } from './watch/watches';
import type { Clock } from '../core/clock';

/** A graph of the user's, sorted into pieces that the kit draws and loose things that three draws. It follows the graph. */
export class Graph {
  readonly root: NodeWatch;
  readonly layout: Layout;
  readonly users = new Set<User>();
  /** Parents first. */
  nodes: NodeWatch[] = [];
  /** False until its meshes have been merged for the first time. */
  hasBeenPlanned = false;
  private readonly planner: Planner | null;
  private readonly clock: Clock;
  private readonly restructured: NodeWatch[] = [];
  private polledAt = -1;
  private cursor = 0;

  /**
   * `isMounted` when three would draw the graph itself. With `authored`, the root's children are levels. Without a
   * `merger`, all stays loose.
   */
  constructor(
    object: Object3D,
    readonly isMounted: boolean,
    readonly authored: AuthoredThresholds | null,
    watches: Watches,
    merger: Merger | null,
  ) {
    this.root = new NodeWatch(object, null, isMounted, watches);
    this.clock = watches.clock;
    this.planner = merger && new Planner(this, merger.jobs, merger.models);
    this.layout = new Layout(merger && isMounted ? merger.claim : null, () => this.planner?.request());
    this.followStructure();
  }

  get isPlanning(): boolean {
    return this.planner?.isBusy ?? false;
  }

  /** What no merge draws. */
  listLoose(): NodeWatch[] {
    return this.nodes.filter(
      (node) =>
        node.needsThree && node.mesh?.refusal !== IS_EMPTY && !this.layout.memberships.find(node)?.merge.isReady,
    );
  }

  /** Finds what has changed. Of a root's authored levels, only `drawnLevel` is compared unless it is thorough. */
  poll(thorough: boolean, drawnLevel: number | null): void {
    const { root } = this;
    const isSame =
      !thorough && drawnLevel !== null && drawnLevel < root.children.length
        ? this.pollBranch(root.children[drawnLevel])
        : this.pollAll(thorough);
    if (isSame) return;
    if (this.restructured.length > 0) this.followChildren();
    this.layout.review();
    this.wakeUsers();
  }

  finishPlanning(): void {
    this.planner?.finish();
  }

  endPlanning(): void {
    this.hasBeenPlanned = true;
    this.layout.version++;
    this.wakeUsers();
  }

  wakeUsers(): void {
    for (const user of this.users) user.wake();
  }

  dispose(): void {
    this.planner?.dispose();
    for (const piece of this.layout.pieces) this.layout.drop(piece);
    for (const node of this.nodes) node.mesh?.dispose();
  }

  /** This and the next two are true when nothing has changed. */
  private pollAll(thorough: boolean): boolean {
    const { nodes, cursor, clock } = this;
    const pollNumber = clock.polls * 2 + Number(thorough);
    if (this.polledAt >= pollNumber) return true;
    this.polledAt = pollNumber;
    const count = nodes.length;
    // A graph that is too big for one turn does not wait for its component's, or a round would take many seconds.
    const turn = !thorough ? steadyTurnSize(count) : clock.thorough ? count : turnSize(count);
    let isSame = true;
    for (let at = 0; at < count; at++)
      isSame = this.pollNode(nodes[at], (at + count - cursor) % count < turn) && isSame;
    this.cursor = (cursor + turn) % count;
    return isSame;
  }

  private pollBranch(node: NodeWatch): boolean {
    let isSame = this.pollNode(node, false);
    for (let at = 0; at < node.children.length; at++) isSame = this.pollBranch(node.children[at]) && isSame;
    return isSame;
  }

  private pollNode(node: NodeWatch, thorough: boolean): boolean {
    const change = node.poll(thorough);
    if (change === 0) return true;
    const { layout } = this;
    if (change & Change.emptiness) layout.version++;
    if (change & Change.shape) layout.release(node);
    else if (change & Change.material) layout.noteMaterial(node);
    const level = change & Change.visibility ? layout.levelOf(node) : null;
    if (level) layout.resetSet(level.piece);
    else if (change & (Change.pose | Change.visibility)) layout.move(node);
    if (change & Change.children) this.restructured.push(node);
    return false;
  }

  private followChildren(): void {
    const { layout } = this;
    const gone = new Set<NodeWatch>();
    for (const parent of this.restructured.splice(0)) {
      if (gone.has(parent)) continue;
      for (const node of parent.followChildren().flatMap((child) => child.list())) gone.add(node);
      const level = layout.levelOf(parent);
      if (level) layout.resetSet(level.piece);
    }
    for (const node of gone) {
      layout.release(node);
      node.mesh?.dispose();
    }
    this.followStructure();
  }

  private followStructure(): void {
    this.nodes = this.root.list();
    this.cursor %= this.nodes.length;
    this.layout.followSets(findLevelSets(this.root, this.authored));
    this.planner?.request();
  }
}

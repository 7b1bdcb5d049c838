import type { SlicedJobs, Steps } from '../core/sliced-jobs';
import { isFlat } from './is-flat';
import { isOnGpuOnly } from './watch/attributes';
import type { NodeWatch } from './watch/node-watch';
import type { Merge, Models } from './merge';
import { hashGeometry } from './geometry-key';
import type { Piece } from './piece';
import { isPlannable, planLevels, planPieces } from './plan';
import { findRepeats } from './repeats';
import type { Layout } from './layout';
import type { Claim } from './memberships';
import type { User } from './user';

/** What a world's graphs are merged with. */
export interface Merger {
  readonly jobs: SlicedJobs;
  readonly models: Models;
  readonly claim: Claim;
}

/** What a planner needs of a graph. */
interface Planned {
  readonly root: NodeWatch;
  readonly nodes: readonly NodeWatch[];
  readonly layout: Layout;
  readonly users: ReadonlySet<User>;
  wakeUsers(): void;
  endPlanning(): void;
}

/** Gives pieces to a graph's meshes that have none, and merges them, a slice at a time. */
export class Planner {
  private job: Steps | null = null;
  private isDue = false;

  constructor(
    private readonly graph: Planned,
    private readonly jobs: SlicedJobs,
    private readonly models: Models,
  ) {}

  get isBusy(): boolean {
    return this.job !== null;
  }

  request(): void {
    this.isDue = true;
    if (!this.job) this.jobs.add((this.job = this.run()));
  }

  /** Does now what would have been spread over frames. */
  finish(): void {
    if (this.job) this.jobs.finish(this.job);
  }

  dispose(): void {
    if (this.job) this.jobs.cancel(this.job);
  }

  private *run(): Steps {
    while (this.isDue) {
      this.isDue = false;
      yield* this.hashGeometries();
      // They only guide the plan, so it does no harm if the graph changes before that is made.
      const repeats = findRepeats(this.graph.root, new Set(this.listUnplanned()));
      yield;
      const pieces = this.plan(repeats);
      yield;
      for (const piece of pieces) yield* this.merge(piece);
    }
    this.job = null;
    this.graph.endPlanning();
  }

  private *hashGeometries(): Steps {
    for (const { mesh } of this.graph.nodes) {
      if (!mesh || mesh.refusal || mesh.geometryKey !== null) continue;
      const { runs } = mesh;
      const key = yield* hashGeometry(mesh.mesh.geometry);
      mesh.isFlat = isFlat(mesh.mesh.geometry);
      if (mesh.runs === runs) mesh.geometryKey = key;
      else this.isDue = true;
      yield;
    }
  }

  private listUnplanned(): NodeWatch[] {
    const { nodes, layout } = this.graph;
    return nodes.filter((node) => isPlannable(node) && !layout.memberships.find(node) && !layout.levelOf(node));
  }

  private plan(repeats: ReadonlySet<NodeWatch>): Piece[] {
    const { layout } = this.graph;
    const { models } = this;
    const sets = [...layout.pieces].filter(({ set, merges }) => set && merges.length === 0);
    for (const piece of sets) planLevels(piece, models);
    const pieces = [...sets, ...planPieces(this.listUnplanned(), repeats, models)];
    for (const piece of pieces) layout.add(piece);
    return pieces;
  }

  private *merge(piece: Piece): Steps {
    const { layout } = this.graph;
    for (const merge of piece.merges) {
      if (!merge) continue;
      yield* merge.model.prepare();
      if (!layout.pieces.has(piece) || !piece.merges.includes(merge)) return;
      if (merge.model.fault) return this.refuse(piece, merge);
      layout.memberships.takeOver(merge);
      piece.version++;
      layout.version++;
      this.graph.wakeUsers();
    }
  }

  /** Leaves the broken meshes to three, and plans the rest again. */
  private refuse(piece: Piece, { model, members }: Merge): void {
    const { layout } = this.graph;
    const { message, parts } = model.fault!;
    const broken = members.filter((_node, part) => parts?.has(part) ?? true);
    const freed = members.filter(({ mesh }) => isOnGpuOnly(mesh!.mesh.geometry));
    for (const { mesh } of freed) mesh!.poll(true);
    if (freed.length === 0) this.blame(broken, message);
    if (piece.set) layout.resetSet(piece);
    else layout.drop(piece);
    this.request();
  }

  private blame(broken: readonly NodeWatch[], fault: string): void {
    for (const { mesh } of broken) mesh!.fault = mesh!.refusal = fault;
    const names = broken.slice(0, 3).map((node) => JSON.stringify(node.name || 'unnamed'));
    for (const user of this.graph.users)
      user.fail(new Error(`r3f-lod: the mesh ${names.join(', ')} gets no levels, as ${fault}.`));
  }
}

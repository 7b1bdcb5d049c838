import type { SlicedJobs, Steps } from '../../core/sliced-jobs';
import type { Library } from '../models/library';
import type { NodeWatch } from '../watch/node-watch';
import type { Bundle } from './bundle';
import { hashGeometry } from './geometry-key';
import type { Piece } from './piece';
import { isPlannable, planLevels, planPieces } from './plan';
import { findRepeats } from './repeats';
import type { Template } from './template';

/** Gives pieces to a template's meshes that have none, and merges them, a slice at a time. */
export class Planner {
  private job: Steps | null = null;
  private isDue = false;

  constructor(
    private readonly template: Template,
    private readonly jobs: SlicedJobs,
    private readonly library: Library,
  ) {}

  get isBusy(): boolean {
    return this.job !== null;
  }

  request(): void {
    this.isDue = true;
    if (!this.job) this.jobs.add((this.job = this.run()));
  }

  dispose(): void {
    if (this.job) this.jobs.cancel(this.job);
  }

  private *run(): Steps {
    while (this.isDue) {
      this.isDue = false;
      yield* this.hashGeometries();
      // They only guide the plan, so it does no harm if the graph changes before that is made.
      const repeats = findRepeats(this.template.root, new Set(this.listUnplanned()));
      yield;
      const pieces = this.plan(repeats);
      yield;
      for (const piece of pieces) yield* this.merge(piece);
    }
    this.job = null;
    this.template.endPlanning();
  }

  private *hashGeometries(): Steps {
    for (const { mesh } of this.template.nodes) {
      if (!mesh || mesh.refusal || mesh.geometryKey !== null) continue;
      const { runs } = mesh;
      const key = yield* hashGeometry(mesh.mesh.geometry);
      if (mesh.runs === runs) mesh.geometryKey = key;
      else this.isDue = true;
      yield;
    }
  }

  private listUnplanned(): NodeWatch[] {
    const { nodes, layout } = this.template;
    return nodes.filter((node) => isPlannable(node) && !layout.seating.seatOf(node) && !layout.levelOf(node));
  }

  private plan(repeats: ReadonlySet<NodeWatch>): Piece[] {
    const { layout } = this.template;
    const { library } = this;
    const sets = [...layout.pieces].filter(({ set, bundles }) => set && bundles.length === 0);
    for (const piece of sets) planLevels(piece, library);
    const pieces = [...sets, ...planPieces(this.listUnplanned(), repeats, library)];
    for (const piece of pieces) layout.add(piece);
    return pieces;
  }

  private *merge(piece: Piece): Steps {
    const { layout } = this.template;
    for (const bundle of piece.bundles) {
      if (!bundle) continue;
      yield* bundle.model.prepare();
      if (!layout.pieces.has(piece) || !piece.bundles.includes(bundle)) return;
      if (bundle.model.fault) return this.refuse(piece, bundle);
      layout.seating.claim(bundle);
      piece.version++;
      layout.version++;
      this.template.wakeUsers();
    }
  }

  /** Leaves the broken meshes to three, and plans the rest again. */
  private refuse(piece: Piece, { model, members }: Bundle): void {
    const { layout, users } = this.template;
    const { message, parts } = model.fault!;
    const broken = members.filter((_node, part) => parts?.has(part) ?? true);
    for (const { mesh } of broken) mesh!.fault = mesh!.refusal = message;
    const names = broken.slice(0, 3).map((node) => JSON.stringify(node.name || 'unnamed'));
    for (const user of users)
      user.fail(new Error(`r3f-lod: the mesh ${names.join(', ')} gets no levels, as ${message}.`));
    if (piece.set) layout.resetSet(piece);
    else layout.drop(piece);
    this.request();
  }
}

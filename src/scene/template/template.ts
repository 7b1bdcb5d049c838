import type { Object3D } from 'three';
import { turnSize } from '../../core/roster';
import type { Steps } from '../../core/sliced-jobs';
import type { AuthoredThresholds } from '../../core/thresholds';
import { Change } from '../watch/change';
import { hashGeometry } from '../watch/geometry-key';
import { NodeWatch } from '../watch/node-watch';
import type { User, Workshop } from '../workshop';
import type { Bundle } from './bundle';
import { findLevelSets, isSameSet } from './level-set';
import { Piece } from './piece';
import { isPlannable, planLevels, planPieces } from './plan';
import { Seating } from './seating';

/**
 * A graph of the user's, sorted into pieces that the kit draws and loose things that three draws. It follows the graph:
 * a mesh that changes on its own leaves its bundle, which is not merged again, and becomes part of a new piece.
 */
export class Template {
  readonly root: NodeWatch;
  readonly seating: Seating;
  readonly pieces = new Set<Piece>();
  readonly users = new Set<User>();
  /** Rises when pieces, seats or nodes come or go. */
  version = 0;
  /** Rises when anything in the graph moves, hides or shows. */
  moves = 0;
  /** Parents first. */
  nodes: NodeWatch[] = [];
  /** The piece of each authored level's top node. */
  private readonly setPieces = new Map<NodeWatch, Piece>();
  private readonly toReview = new Set<Bundle>();
  private job: Steps | null = null;
  private needsPlan = false;
  private polledAt = -1;
  private cursor = 0;

  /** `isMounted` when three would draw the graph itself. With `authored`, the root's children are levels. */
  constructor(
    object: Object3D,
    readonly isMounted: boolean,
    readonly authored: AuthoredThresholds | null,
    private readonly workshop: Workshop,
  ) {
    this.root = new NodeWatch(object, null, isMounted, workshop);
    this.seating = new Seating(isMounted);
    this.followStructure();
  }

  get isPlanning(): boolean {
    return this.job !== null;
  }

  /** What no bundle draws. */
  listLoose(): NodeWatch[] {
    return this.nodes.filter((node) => node.needsThree && !this.seating.seatOf(node)?.bundle.isReady);
  }

  /** The authored level that a node lies in. */
  levelOf(node: NodeWatch | null): { piece: Piece; level: number } | null {
    if (!node || this.setPieces.size === 0) return null;
    const piece = this.setPieces.get(node);
    return piece ? { piece, level: piece.set!.levels.indexOf(node) } : this.levelOf(node.parent);
  }

  /** Finds what has changed. Of a root's authored levels, only `drawnLevel` is compared unless it is thorough. */
  poll(thorough: boolean, drawnLevel: number | null): void {
    const { nodes, cursor, workshop, root } = this;
    if (!thorough && drawnLevel !== null && drawnLevel < root.children.length) {
      const isSame = this.pollNode(root, false) && this.pollBranch(root.children[drawnLevel]);
      return isSame ? undefined : this.settleChanges();
    }
    const pollNumber = workshop.clock.polls * 2 + Number(thorough);
    if (this.polledAt >= pollNumber) return;
    this.polledAt = pollNumber;
    const turn = !thorough ? 0 : workshop.clock.thorough ? nodes.length : turnSize(nodes.length);
    let isSame = true;
    for (let at = 0; at < nodes.length; at++) {
      isSame = this.pollNode(nodes[at], (at + nodes.length - cursor) % nodes.length < turn) && isSame;
    }
    this.cursor = (cursor + turn) % nodes.length;
    if (!isSame) this.settleChanges();
  }

  dispose(): void {
    if (this.job) this.workshop.jobs.cancel(this.job);
    for (const piece of this.pieces) this.drop(piece);
    for (const node of this.root.list()) node.mesh?.dispose();
  }

  private pollBranch(node: NodeWatch): boolean {
    let isSame = this.pollNode(node, false);
    for (let at = 0; at < node.children.length; at++) isSame = this.pollBranch(node.children[at]) && isSame;
    return isSame;
  }

  /** True when nothing about it has changed. */
  private pollNode(node: NodeWatch, thorough: boolean): boolean {
    const change = node.poll(thorough);
    if (change === 0) return true;
    const seat = this.seating.seatOf(node);
    if (change & Change.shape) this.release(node);
    else if (change & Change.look && seat) this.toReview.add(seat.bundle);
    if (change & Change.visibility && this.levelOf(node)) this.resetSet(this.levelOf(node)!.piece);
    else if (change & (Change.pose | Change.visibility)) this.move(node, node);
    if (change & Change.children) this.restructured.push(node);
    return false;
  }

  private readonly restructured: NodeWatch[] = [];

  private settleChanges(): void {
    if (this.restructured.length > 0) {
      const gone = new Set<NodeWatch>();
      for (const parent of this.restructured.splice(0)) {
        if (gone.has(parent)) continue;
        for (const node of parent.followChildren().flatMap((child) => child.list())) gone.add(node);
        const piece = this.levelOf(parent)?.piece;
        if (piece) this.resetSet(piece);
      }
      for (const node of gone) {
        this.release(node);
        node.mesh?.dispose();
      }
      this.followStructure();
    }
    for (const bundle of this.toReview) {
      const seat = bundle.members.map((node) => this.seating.seatOf(node)).find((each) => each?.bundle === bundle);
      if (!seat) continue;
      seat.piece.version++;
      for (const node of bundle.review()) this.release(node);
    }
    if (this.toReview.size > 0) this.toReview.clear();
    this.wakeUsers();
  }

  /** Pieces anchored at or under the joint move with it. Meshes that are merged with things outside it must leave. */
  private move(node: NodeWatch, joint: NodeWatch): void {
    joint.isJoint = true;
    this.moves++;
    const piece = this.seating.seatOf(node)?.piece ?? this.setPieces.get(node);
    if (piece?.anchor.isUnder(joint)) piece.moves++;
    else if (this.seating.seatOf(node)) this.release(node);
    for (let at = 0; at < node.children.length; at++) this.move(node.children[at], joint);
  }

  /** Takes a mesh out of its bundle, to be planned again. */
  private release(node: NodeWatch): void {
    const seat = this.seating.seatOf(node);
    const setPiece = this.levelOf(node)?.piece;
    if (setPiece && (seat || !node.mesh?.refusal)) return this.resetSet(setPiece);
    if (!node.mesh?.refusal) this.plan();
    if (!seat) return;
    this.version++;
    this.seating.unseat(node);
    seat.piece.version++;
    if (seat.bundle.isEmpty) this.drop(seat.piece);
    else this.toReview.add(seat.bundle);
  }

  private resetSet(piece: Piece): void {
    this.unbundle(piece);
    piece.bundles = [];
    piece.version++;
    this.moves++;
    this.plan();
  }

  private unbundle(piece: Piece): void {
    for (const bundle of piece.bundles) {
      bundle?.members.forEach((node, part) => bundle.omitted.has(part) || this.seating.unseat(node));
    }
    piece.dispose();
    this.version++;
  }

  private drop(piece: Piece): void {
    this.unbundle(piece);
    this.pieces.delete(piece);
    for (const level of piece.set?.levels ?? []) this.setPieces.delete(level);
  }

  private followStructure(): void {
    this.nodes = this.root.list();
    this.cursor %= this.nodes.length;
    const sets = findLevelSets(this.root, this.authored);
    const outdated = new Set(this.setPieces.values());
    const fresh = sets.filter((set) => {
      const known = this.setPieces.get(set.levels[0]);
      return !(known && isSameSet(known.set!, set) && outdated.delete(known));
    });
    for (const piece of outdated) this.drop(piece);
    for (const set of fresh) {
      for (const node of set.levels.flatMap((level) => level.list())) this.release(node);
      const piece = new Piece(set.anchor, set);
      this.pieces.add(piece);
      for (const level of set.levels) this.setPieces.set(level, piece);
    }
    this.version++;
    this.plan();
  }

  private plan(): void {
    this.needsPlan = true;
    if (!this.job) this.workshop.jobs.add((this.job = this.planSteps()));
  }

  private *planSteps(): Steps {
    const { library } = this.workshop;
    while (this.needsPlan) {
      this.needsPlan = false;
      for (const { mesh } of this.nodes) {
        if (!mesh || mesh.refusal || mesh.geometryKey !== null) continue;
        const { runs } = mesh;
        const key = yield* hashGeometry(mesh.mesh.geometry);
        if (mesh.runs === runs) mesh.geometryKey = key;
        else this.needsPlan = true;
        yield;
      }
      const free = this.nodes.filter((node) => isPlannable(node) && !this.seating.seatOf(node) && !this.levelOf(node));
      const sets = [...this.pieces].filter(({ set, bundles }) => set && bundles.length === 0);
      for (const piece of sets) planLevels(piece, library);
      const pieces = [...sets, ...planPieces(free, this.root, library)];
      for (const piece of pieces) {
        this.pieces.add(piece);
        this.seating.seat(piece);
      }
      for (const piece of pieces) yield* this.prepare(piece);
    }
    this.job = null;
    this.version++;
    this.wakeUsers();
  }

  private *prepare(piece: Piece): Steps {
    for (const bundle of piece.bundles) {
      if (!bundle) continue;
      yield* bundle.model.prepare();
      if (!this.pieces.has(piece) || !piece.bundles.includes(bundle)) return;
      if (bundle.model.fault) return this.refuse(piece, bundle);
      this.seating.claim(bundle);
      piece.version++;
      this.version++;
      this.wakeUsers();
    }
  }

  /** Leaves the broken meshes to three, and plans the rest again. */
  private refuse(piece: Piece, { model, members }: Bundle): void {
    const { message, parts } = model.fault!;
    const broken = members.filter((_node, part) => parts?.has(part) ?? true);
    for (const { mesh } of broken) mesh!.fault = mesh!.refusal = message;
    const names = broken.slice(0, 3).map((node) => JSON.stringify(node.name || 'unnamed'));
    for (const user of this.users)
      user.fail(new Error(`r3f-lod: the mesh ${names.join(', ')} gets no levels, as ${message}.`));
    if (piece.set) this.resetSet(piece);
    else this.drop(piece);
    this.plan();
  }

  private wakeUsers(): void {
    for (const user of this.users) user.wake();
  }
}

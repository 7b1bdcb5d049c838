import type { NodeWatch } from '../watch/node-watch';
import type { Bundle } from './bundle';
import { isSameSet, type LevelSet } from './level-set';
import { Piece } from './piece';
import { Seating } from './seating';

/**
 * Which of a graph's meshes are in which piece. A mesh that changes on its own leaves its bundle, which is not merged
 * again, and becomes part of a new piece.
 */
export class Layout {
  readonly seating: Seating;
  readonly pieces = new Set<Piece>();
  /** Rises when pieces, seats or nodes come or go. */
  version = 0;
  /** Rises when anything in the graph moves, hides or shows. */
  moves = 0;
  /** The piece of each authored level's top node. */
  private readonly setPieces = new Map<NodeWatch, Piece>();
  private readonly toReview = new Set<Bundle>();

  /** `replan` is called when meshes are left without a piece. */
  constructor(
    isMounted: boolean,
    private readonly replan: () => void,
  ) {
    this.seating = new Seating(isMounted);
  }

  /** The authored level that a node lies in. */
  levelOf(node: NodeWatch | null): { piece: Piece; level: number } | null {
    if (!node || this.setPieces.size === 0) return null;
    const piece = this.setPieces.get(node);
    return piece ? { piece, level: piece.set!.levels.indexOf(node) } : this.levelOf(node.parent);
  }

  add(piece: Piece): void {
    this.pieces.add(piece);
    this.seating.seat(piece);
  }

  /** Keeps the pieces of the sets that are as they were. */
  followSets(sets: readonly LevelSet[]): void {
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
  }

  /** Pieces anchored at or under the joint move with it. Meshes that are merged with things outside it must leave. */
  move(joint: NodeWatch, node = joint): void {
    joint.isJoint = true;
    this.moves++;
    const piece = this.seating.seatOf(node)?.piece ?? this.setPieces.get(node);
    if (piece?.anchor.isUnder(joint)) piece.moves++;
    else if (this.seating.seatOf(node)) this.release(node);
    for (let at = 0; at < node.children.length; at++) this.move(joint, node.children[at]);
  }

  /** Takes a mesh out of its bundle, to be planned again. */
  release(node: NodeWatch): void {
    const seat = this.seating.seatOf(node);
    const setPiece = this.levelOf(node)?.piece;
    if (setPiece && (seat || !node.mesh?.refusal)) return this.resetSet(setPiece);
    if (!node.mesh?.refusal) this.replan();
    if (!seat) return;
    this.version++;
    this.seating.unseat(node);
    seat.piece.version++;
    if (seat.bundle.isEmpty) this.drop(seat.piece);
    else this.toReview.add(seat.bundle);
  }

  /** Notes that a mesh's material or flags have changed, for `review`. */
  noteLook(node: NodeWatch): void {
    const seat = this.seating.seatOf(node);
    if (seat) this.toReview.add(seat.bundle);
  }

  /** Releases the meshes that no longer look like the others in their bundles. */
  review(): void {
    if (this.toReview.size === 0) return;
    for (const bundle of this.toReview) {
      const seat = bundle.members.map((node) => this.seating.seatOf(node)).find((each) => each?.bundle === bundle);
      if (!seat) continue;
      seat.piece.version++;
      for (const node of bundle.review()) this.release(node);
    }
    this.toReview.clear();
  }

  /** Has a set of authored levels merged anew. */
  resetSet(piece: Piece): void {
    this.unbundle(piece);
    piece.bundles = [];
    piece.version++;
    this.moves++;
    this.replan();
  }

  drop(piece: Piece): void {
    this.unbundle(piece);
    this.pieces.delete(piece);
    for (const level of piece.set?.levels ?? []) this.setPieces.delete(level);
  }

  private unbundle(piece: Piece): void {
    for (const bundle of piece.bundles) {
      bundle?.members.forEach((node, part) => bundle.omitted.has(part) || this.seating.unseat(node));
    }
    piece.dispose();
    this.version++;
  }
}

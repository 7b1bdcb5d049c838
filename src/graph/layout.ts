import type { NodeWatch } from './watch/node-watch';
import type { Merge } from './merge';
import { isSameSet, type LevelSet } from './level-set';
import { Piece } from './piece';
import { Memberships, type Claim } from './memberships';

/**
 * Which of a graph's meshes are in which piece. A mesh that changes on its own leaves its merge, which is not merged
 * again, and becomes part of a new piece.
 */
export class Layout {
  readonly memberships: Memberships;
  readonly pieces = new Set<Piece>();
  /** Rises when pieces, their members or nodes come or go. */
  version = 0;
  /** Rises when anything in the graph moves, hides or shows. */
  moves = 0;
  /** The piece of each authored level's top node. */
  private readonly setPieces = new Map<NodeWatch, Piece>();
  private readonly toReview = new Set<Merge>();

  /** `replan` is called when meshes are left without a piece. */
  constructor(
    claim: Claim | null,
    private readonly replan: () => void,
  ) {
    this.memberships = new Memberships(claim);
  }

  /** The authored level that a node lies in. */
  levelOf(node: NodeWatch | null): { piece: Piece; level: number } | null {
    if (!node || this.setPieces.size === 0) return null;
    const piece = this.setPieces.get(node);
    return piece ? { piece, level: piece.set!.levels.indexOf(node) } : this.levelOf(node.parent);
  }

  add(piece: Piece): void {
    this.pieces.add(piece);
    this.memberships.add(piece);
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
    const piece = this.memberships.find(node)?.piece ?? this.setPieces.get(node);
    if (piece?.anchor.isUnder(joint)) piece.moves++;
    else if (this.memberships.find(node)) this.release(node);
    for (let at = 0; at < node.children.length; at++) this.move(joint, node.children[at]);
  }

  /** Takes a mesh out of its merge, to be planned again. */
  release(node: NodeWatch): void {
    const membership = this.memberships.find(node);
    const setPiece = this.levelOf(node)?.piece;
    if (setPiece && (membership || !node.mesh?.refusal)) return this.resetSet(setPiece);
    if (!node.mesh?.refusal) this.replan();
    if (!membership) return;
    this.version++;
    this.memberships.remove(node);
    membership.piece.version++;
    if (membership.merge.isEmpty) this.drop(membership.piece);
    else this.toReview.add(membership.merge);
  }

  /** Notes that a mesh's material or flags have changed, for `review`. */
  noteMaterial(node: NodeWatch): void {
    const membership = this.memberships.find(node);
    if (membership) this.toReview.add(membership.merge);
  }

  /** Releases the meshes that no longer look like the others in their merges. */
  review(): void {
    if (this.toReview.size === 0) return;
    for (const merge of this.toReview) {
      const membership = merge.members.map((node) => this.memberships.find(node)).find((each) => each?.merge === merge);
      if (!membership) continue;
      membership.piece.version++;
      for (const node of merge.review()) this.release(node);
    }
    this.toReview.clear();
  }

  /** Has a set of authored levels merged anew. */
  resetSet(piece: Piece): void {
    this.unmerge(piece);
    piece.merges = [];
    piece.version++;
    this.moves++;
    this.replan();
  }

  drop(piece: Piece): void {
    this.unmerge(piece);
    this.pieces.delete(piece);
    for (const level of piece.set?.levels ?? []) this.setPieces.delete(level);
  }

  private unmerge(piece: Piece): void {
    for (const merge of piece.merges) {
      merge?.members.forEach((node, part) => merge.omitted.has(part) || this.memberships.remove(node));
    }
    piece.dispose();
    this.version++;
  }
}

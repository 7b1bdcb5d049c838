import type { Mesh } from 'three';
import type { Merge } from './merge';
import type { Piece } from './piece';
import type { NodeWatch } from './watch/node-watch';

/** Where a mesh is merged. */
export interface Membership {
  readonly piece: Piece;
  readonly merge: Merge;
  readonly part: number;
}

/** Has three pass over a mounted mesh while a batch draws it. */
export type Claim = (mesh: Mesh, isClaimed: boolean) => void;

/** Which mesh is merged where. */
export class Memberships {
  private readonly byNode = new Map<NodeWatch, Membership>();

  /** `claim` is null for a graph that is not mounted. */
  constructor(private readonly claim: Claim | null) {}

  find(node: NodeWatch): Membership | undefined {
    return this.byNode.get(node);
  }

  add(piece: Piece): void {
    for (const merge of piece.merges)
      merge?.members.forEach((node, part) => this.byNode.set(node, { piece, merge, part }));
  }

  /** From now on batches draw its meshes. */
  takeOver(merge: Merge): void {
    merge.isReady = true;
    for (const [part, { mesh }] of merge.members.entries())
      if (!merge.omitted.has(part)) this.claim?.(mesh!.mesh, true);
  }

  remove(node: NodeWatch): void {
    const { merge, part = 0 } = this.byNode.get(node) ?? {};
    this.byNode.delete(node);
    merge?.omitted.add(part);
    if (merge?.isReady) this.claim?.(node.mesh!.mesh, false);
  }
}

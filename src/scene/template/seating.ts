import type { Object3D } from 'three';
import type { NodeWatch } from '../watch/node-watch';
import type { Bundle } from './bundle';
import type { Piece } from './piece';

/** Where a mesh is merged. */
export interface Seat {
  readonly piece: Piece;
  readonly bundle: Bundle;
  readonly part: number;
}

const neverInView = (): boolean => false;

/** Which mesh is merged where. While a bundle is drawn in place of a mounted mesh, three is told to pass over that mesh. */
export class Seating {
  private readonly seats = new Map<NodeWatch, Seat>();

  constructor(private readonly isMounted: boolean) {}

  seatOf(node: NodeWatch): Seat | undefined {
    return this.seats.get(node);
  }

  seat(piece: Piece): void {
    for (const bundle of piece.bundles)
      bundle?.members.forEach((node, part) => this.seats.set(node, { piece, bundle, part }));
  }

  claim(bundle: Bundle): void {
    bundle.isReady = true;
    if (!this.isMounted) return;
    for (const [part, { object }] of bundle.members.entries()) {
      if (!bundle.omitted.has(part)) object.intersectsFrustum = neverInView;
    }
  }

  unseat(node: NodeWatch): void {
    const seat = this.seats.get(node);
    if (!seat) return;
    this.seats.delete(node);
    seat.bundle.omitted.add(seat.part);
    if (this.isMounted && seat.bundle.isReady) delete (node.object as Partial<Object3D>).intersectsFrustum;
  }
}

import type { Model } from '../models/model';
import type { Piece } from '../template/piece';
import type { Template } from '../template/template';
import type { Owner } from './owner';
import { PlacedPiece } from './placed-piece';

/** All the pieces that one component shows. */
export class PlacedPieces extends Map<Piece, PlacedPiece> {
  /** The sets of authored levels in which three draws something. */
  private looseLevels = new Set<Piece>();
  private readonly modelUses = new Map<Model, number>();

  constructor(private readonly owner: Owner) {
    super();
  }

  /** The owner's loose things must be up to date. */
  follow(template: Template | null): void {
    for (const [piece, placed] of this)
      if (
        placed.isPlanned &&
        placed !== this.owner.source?.tiles &&
        !template?.layout.pieces.has(piece) &&
        this.delete(piece)
      )
        placed.dispose();
    if (!template) return;
    const { layout } = template;
    for (const piece of layout.pieces) if (!this.has(piece)) this.set(piece, new PlacedPiece(piece, this.owner));
    this.looseLevels = new Set(this.owner.loose.nodes.flatMap((node) => layout.levelOf(node)?.piece ?? []));
  }

  refresh(ownerMoved: boolean): void {
    for (const placed of this.values()) placed.refresh(ownerMoved, this.looseLevels.has(placed.piece));
  }

  restyleAll(): void {
    for (const placed of this.values()) {
      placed.wardrobe.reset();
      placed.needsDress = true;
    }
  }

  /** Follows the parts whose styles have changed. */
  restyleParts({ layout }: Template): void {
    const { styles, partTable, world } = this.owner;
    for (const id of styles.changed) {
      const nodes = partTable!.drawablesOf(id);
      if (nodes.length === 0 && styles.names(id) && !partTable!.has(id)) {
        world.notices.warn(`the model has no part with the id ${JSON.stringify(id)}. getParts() lists those it has.`);
      }
      for (let at = 0; at < nodes.length; at++) {
        const seat = layout.seating.seatOf(nodes[at]);
        const placed = seat && this.get(seat.piece);
        if (placed?.wardrobe.restylePart(seat!.bundle, seat!.part)) placed.needsDress = true;
      }
    }
    styles.changed.length = 0;
  }

  joinModel(model: Model): void {
    this.modelUses.set(model, (this.modelUses.get(model) ?? 0) + 1);
    if (!model.users.has(this.owner)) model.users.set(this.owner, 1);
  }

  leaveModel(model: Model): void {
    const uses = this.modelUses.get(model)! - 1;
    this.modelUses.set(model, uses);
    if (uses === 0 && this.modelUses.delete(model)) model.users.delete(this.owner);
  }
}

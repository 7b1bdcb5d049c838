import type { LODPartInfo } from '../../core/part-info';
import type { Model } from '../models/model';
import type { Bundle } from '../template/bundle';
import type { Piece } from '../template/piece';
import type { Template } from '../template/template';
import type { Owner } from './owner';
import { PlacedPiece } from './placed-piece';

/** Where one mesh of a part is merged, and the nearest part at or above that mesh. */
interface PartSeat {
  placed: PlacedPiece;
  bundle: Bundle;
  part: number;
  nearest: LODPartInfo | null;
}

/** All the pieces that one component shows. */
export class PlacedPieces extends Map<Piece, PlacedPiece> {
  /** The sets of authored levels in which three draws something. */
  private looseLevels = new Set<Piece>();
  /** By part id, as live data restyles thousands in each frame. */
  private readonly partSeats = new Map<string, PartSeat[]>();
  private readonly modelUses = new Map<Model, number>();

  constructor(private readonly owner: Owner) {
    super();
  }

  /** The owner's loose things must be up to date. */
  follow(template: Template | null): void {
    this.partSeats.clear();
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
    this.partSeats.clear();
    for (const placed of this.values()) {
      placed.forgetStyles();
      placed.needsDress = true;
    }
  }

  /** Follows the parts whose styles have changed. */
  restyleParts(template: Template): void {
    const { changed } = this.owner.styles;
    for (let at = 0; at < changed.length; at++) {
      const seats = this.partSeats.get(changed[at]) ?? this.findSeats(changed[at], template);
      for (let each = 0; each < seats.length; each++) {
        const { placed, bundle, part, nearest } = seats[each];
        if (placed.wardrobe?.restylePart(bundle, part, nearest) ?? true) placed.needsDress = true;
      }
    }
    changed.length = 0;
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

  private findSeats(id: string, { layout }: Template): PartSeat[] {
    const { styles, partTable, world } = this.owner;
    if (styles.names(id) && !partTable!.has(id)) world.notices.warnOfUnknownPart(id);
    const seats = partTable!.drawablesOf(id).flatMap((node): PartSeat[] => {
      const seat = layout.seating.seatOf(node);
      const placed = seat && this.get(seat.piece);
      return placed ? [{ placed, bundle: seat.bundle, part: seat.part, nearest: partTable!.partOf(node) }] : [];
    });
    if (seats.length > 0) this.partSeats.set(id, seats);
    return seats;
  }
}

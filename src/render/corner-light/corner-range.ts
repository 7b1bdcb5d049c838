import type { Cell } from '../../core/cell';
import { CenteredBox } from '../../core/centered-box';
import { SCALE, SHAPE_STRIDE, type Placements } from '../../core/placements';
import type { Selection } from '../../core/selection';
import type { Draw, PaintedCrowd } from '../draw';

/** Glare needs a low angle, and the faces of a level plane that are seen so are far. So it may be this much nearer. */
const LEVEL_PLANE_GAIN = 2.5;
const MOST_LEVEL_SLOPE = 1e-5;

const box = new CenteredBox();

/** Tells which entries of a selection's list are far enough to be lit at their corners. */
export class CornerRange {
  /** A cell's entries lie together, and most are settled by its distance. */
  private cell: Cell | null = null;
  private cellDistance = 0.5;

  constructor(
    private readonly selection: Selection,
    private readonly placements: Placements<PaintedCrowd>,
  ) {}

  /** Call it when the list is new. */
  restart(): void {
    this.cell = null;
  }

  holds(entry: number, { cornerLitFrom, tint }: Draw): boolean {
    const { placements } = this;
    const { list, view, pixelError, shadowOf } = this.selection;
    if (cornerLitFrom === Infinity || tint || shadowOf) return false;
    const id = list.placements[entry];
    const ownError = placements.owners[id]!.pixelError;
    if (ownError === 0 || (ownError === undefined && pixelError === 0)) return false;
    if (view.orthographic) return true;

    const cell = list.cells[entry];
    if (cell && cell !== this.cell) {
      this.cell = cell;
      this.cellDistance = box.setBox(cell.bounds).measureFrom(view.eye).distance;
    }
    if (list.isBlock[entry]) return this.cellDistance >= cornerLitFrom * cell!.mostScale;

    const least = cornerLitFrom * placements.shapes[id * SHAPE_STRIDE + SCALE];
    if (cell && this.cellDistance >= least) return true;
    if (box.setRegion(placements, id, list.regions[entry]).measureFrom(view.eye).distance >= least) return true;
    return box.halfY <= MOST_LEVEL_SLOPE * box.halfX && LEVEL_PLANE_GAIN * Math.abs(view.eye.y - box.y) >= least;
  }
}

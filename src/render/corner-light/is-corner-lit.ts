import { CenteredBox } from '../../core/centered-box';
import { SCALE, SHAPE_STRIDE, type Placements } from '../../core/placements';
import type { Selection } from '../../core/selection';
import type { Draw, PaintedCrowd } from '../draw';

/** Glare needs a low angle, and the faces of a level plane that are seen so are far. So it may be this much nearer. */
const LEVEL_PLANE_GAIN = 2.5;
const MOST_LEVEL_SLOPE = 1e-5;

const box = new CenteredBox();

/** Whether an entry of a selection's list is far enough for one of its draws to be lit at its corners. */
export function isCornerLit(
  { cornerLitFrom, tint }: Draw,
  entry: number,
  { list, view, pixelError }: Selection,
  placements: Placements<PaintedCrowd>,
): boolean {
  if (cornerLitFrom === Infinity || tint) return false;
  const id = list.placements[entry];
  const ownError = placements.owners[id]!.pixelError;
  if (ownError === 0 || (ownError === undefined && pixelError === 0)) return false;
  if (view.orthographic) return true;
  const block = list.isBlock[entry] ? list.cells[entry] : null;
  if (block) box.setBox(block.bounds);
  else box.setRegion(placements, id, list.regions[entry]);
  const least = cornerLitFrom * (block ? block.mostScale : placements.shapes[id * SHAPE_STRIDE + SCALE]);
  if (box.measureFrom(view.eye).distance >= least) return true;
  return box.halfY <= MOST_LEVEL_SLOPE * box.halfX && LEVEL_PLANE_GAIN * Math.abs(view.eye.y - box.y) >= least;
}

import type { DrawList } from '../../core/draw-list';
import type { Placements } from '../../core/placements';
import type { View } from '../../core/view';
import type { DrawLevel, PaintedCrowd } from '../draw';

/** What batches read their copies from. Matrices are stored relative to the view's eye. */
export interface Packing {
  readonly placements: Placements<PaintedCrowd>;
  readonly list: DrawList<DrawLevel>;
  readonly view: View;
}

import { SCALE, SHAPE_STRIDE, type Placements } from '../../core/placements';
import type { Supply } from '../../core/region';
import type { View } from '../../core/view';

/** A region that could not be drawn at the level it should be. */
export interface Lack {
  readonly wanted: number;
  /** The error of what is drawn instead, as an angle. */
  readonly urgency: number;
}

const LEAST_DISTANCE = 1e-3;

/** What selections found missing. */
export class Lacks {
  /** Set when any selection has drawn one level for another. */
  hasAny = false;
  /** Only while a survey selects are they kept, by region and then by placement. */
  isSurveying = false;
  private readonly found = new Map<Supply, Map<number, Lack>>();

  constructor(private readonly placements: Placements<unknown>) {}

  /** `error` is in model units, and `distance` in world units. */
  note(
    supply: Supply,
    id: number,
    view: View,
    { wanted, error, distance }: Record<'wanted' | 'error' | 'distance', number>,
  ): void {
    const scale = this.placements.shapes[id * SHAPE_STRIDE + SCALE];
    const urgency = (error * scale) / (view.orthographic ? 1 : Math.max(distance, LEAST_DISTANCE));
    if (!this.found.has(supply)) this.found.set(supply, new Map());
    this.found.get(supply)!.set(id, { wanted, urgency });
  }

  find(supply: Supply, id: number): Lack | undefined {
    return this.found.get(supply)?.get(id);
  }

  clear(): void {
    this.found.clear();
  }
}

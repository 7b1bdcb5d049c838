import type { BakedImpostor } from '../bake';
import type { Vector } from '../picture/view';

export type ViewGrid = Pick<BakedImpostor, 'views' | 'hemisphere'>;

export interface WeightedView {
  column: number;
  row: number;
  weight: number;
}

/** Weights are squared, then lose this much: the nearest view leads, and a faint one need not be read at all. */
export const FAINT_WEIGHT = 0.06;
/** In radii towards the eye: where a ray first looks for the surface, which mostly lies in front of the centre. */
export const FIRST_GUESS = 0.25;
/** Cells are multiples of two to this power, so that no mipmap up to this level mixes two views. */
export const COARSEST_MIPMAP = 3;

/** The unit vector towards the eye of one cell. The middle of the grid looks from above. */
export function directionOf({ views, hemisphere }: ViewGrid, column: number, row: number): Vector {
  const u = (2 * column - (views - 1)) / (views - 1);
  const v = (2 * row - (views - 1)) / (views - 1);
  let [x, z] = hemisphere ? [(u + v) / 2, (u - v) / 2] : [u, v];
  const y = 1 - Math.abs(x) - Math.abs(z);
  if (y < 0) [x, z] = fold(x, z);
  const length = Math.hypot(x, y, z);
  return [x / length, y / length, z / length];
}

/** The up to three views round a direction, with weights that sum to 1 and change smoothly as it moves. */
export function viewsAround({ views, hemisphere }: ViewGrid, [x, y, z]: Vector): WeightedView[] {
  const sum = Math.abs(x) + Math.abs(z) + (hemisphere ? Math.max(y, 1e-6) : Math.abs(y));
  const flat = hemisphere ? [(x + z) / sum, (x - z) / sum] : y < 0 ? fold(x / sum, z / sum) : [x / sum, z / sum];
  const [gridX, gridY] = flat.map((unit) => ((unit + 1) / 2) * (views - 1));
  const [left, row] = [gridX, gridY].map((at) => Math.max(0, Math.min(views - 2, Math.floor(at))));
  // Each square is cut along the octahedron's equator, so that level views blend only with each other.
  const step = (left + 1 - views / 2) * (row + 1 - views / 2) > 0 ? -1 : 1;
  const column = step < 0 ? left + 1 : left;
  const across = Math.abs(gridX - column);
  const upward = gridY - row;
  const corners = [
    { column, row, weight: 1 - Math.max(across, upward) },
    { column: across > upward ? column + step : column, row: across > upward ? row : row + 1, weight: across - upward },
    { column: column + step, row: row + 1, weight: Math.min(across, upward) },
  ];
  for (const corner of corners) corner.weight = Math.max(0, corner.weight ** 2 - FAINT_WEIGHT);
  const total = corners[0].weight + corners[1].weight + corners[2].weight;
  return corners.filter(({ weight }) => weight > 0).map((corner) => ({ ...corner, weight: corner.weight / total }));
}

/** Turns the lower half of the octahedron out into the corners of the square, or back. */
function fold(x: number, z: number): [number, number] {
  return [(1 - Math.abs(z)) * (x < 0 ? -1 : 1), (1 - Math.abs(x)) * (z < 0 ? -1 : 1)];
}

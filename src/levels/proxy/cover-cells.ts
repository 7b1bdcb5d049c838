export interface Grid {
  width: number;
  height: number;
}

/**
 * Visits, row by row, the cells whose centres lie in an anticlockwise triangle grown by `margin` cells each way.
 * `corners` holds x and y of each corner, in cells; `end` is one past the last column.
 */
export function coverCells(
  corners: Float64Array,
  margin: number,
  { width, height }: Grid,
  visit: (row: number, start: number, end: number) => void,
): void {
  const left = Math.min(corners[0], corners[2], corners[4]) - margin;
  const right = Math.max(corners[0], corners[2], corners[4]) + margin;
  const firstRow = Math.max(0, Math.ceil(Math.min(corners[1], corners[3], corners[5]) - margin - 0.5));
  const lastRow = Math.min(height - 1, Math.floor(Math.max(corners[1], corners[3], corners[5]) + margin - 0.5));
  for (let row = firstRow; row <= lastRow; row++) {
    let least = left;
    let most = right;
    for (let from = 4, to = 0; to < 6; from = to, to += 2) {
      const run = corners[to] - corners[from];
      const rise = corners[to + 1] - corners[from + 1];
      if (rise === 0) continue;
      const x =
        corners[from] + (run * (row + 0.5 - corners[from + 1]) + margin * (Math.abs(run) + Math.abs(rise))) / rise;
      if (rise > 0) most = Math.min(most, x);
      else least = Math.max(least, x);
    }
    const start = Math.max(0, Math.ceil(least - 0.5));
    const end = Math.min(width, Math.floor(most - 0.5) + 1);
    if (start < end) visit(row | 0, start | 0, end | 0);
  }
}

/** A repeated thing is shared, not merged, when it is this detailed and its other copies would add this many triangles. */
const LEAST_TRIANGLES = 500;
const LEAST_SAVED_TRIANGLES = 20_000;

/** Once it saves `plentySaved` triangles, it is shared however plain it is. */
export function isWorthSharing(triangles: number, copies: number, plentySaved: number): boolean {
  return triangles * (copies - 1) >= (triangles >= LEAST_TRIANGLES ? LEAST_SAVED_TRIANGLES : plentySaved);
}

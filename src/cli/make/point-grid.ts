/** Most searches then look into one or two cells. */
const CELL_TOLERANCES = 8;

/** Finds the nearest of some points, given as x, y, z triples, within a small distance. */
export class PointGrid {
  private readonly cells = new Map<number, number[]>();
  private readonly cellSize: number;

  constructor(
    private readonly points: Float64Array,
    mostTolerance: number,
  ) {
    this.cellSize = CELL_TOLERANCES * mostTolerance;
    for (let at = 0; at < points.length; at += 3) {
      const [key] = this.listCells(points, at, 0);
      if (!this.cells.get(key)?.push(at)) this.cells.set(key, [at]);
    }
  }

  /** Where the point that is nearest to the one at `at` starts, or -1. Of equal points it is the first. */
  find(coordinates: Float64Array, at: number, tolerance: number): number {
    const { points } = this;
    let nearest = -1;
    let least = tolerance;
    for (const key of this.listCells(coordinates, at, tolerance)) {
      for (const own of this.cells.get(key) ?? []) {
        const distance = Math.hypot(
          points[own] - coordinates[at],
          points[own + 1] - coordinates[at + 1],
          points[own + 2] - coordinates[at + 2],
        );
        if (distance < least) [nearest, least] = [own, distance];
      }
    }
    return nearest;
  }

  private listCells(coordinates: Float64Array, at: number, reach: number): number[] {
    let keys = [0];
    for (let axis = 0; axis < 3; axis++) {
      const low = Math.floor((coordinates[at + axis] - reach) / this.cellSize);
      const high = Math.floor((coordinates[at + axis] + reach) / this.cellSize);
      const next: number[] = [];
      for (const key of keys)
        for (let cell = low; cell <= high; cell++) next.push(Math.imul(key ^ cell, 0x9e3779b1) >> 1);
      keys = next;
    }
    return keys;
  }
}

import type { Tile, Weight } from './tile';

/** The tiles that are in memory or have room set aside, and the sum of their weights. */
export class Holdings {
  readonly tiles = new Set<Tile>();
  private readonly holders = new Map<Weight, number>();

  get bytes(): number {
    let bytes = 0;
    for (const weight of this.holders.keys()) bytes += weight.bytes;
    return bytes;
  }

  bytesWith(weights: readonly Weight[]): number {
    return weights.reduce((sum, weight) => sum + (this.holders.has(weight) ? 0 : weight.bytes), this.bytes);
  }

  add(tile: Tile): void {
    this.tiles.add(tile);
    for (const weight of tile.weights) this.holders.set(weight, (this.holders.get(weight) ?? 0) + 1);
  }

  remove(tile: Tile): void {
    if (!this.tiles.delete(tile)) return;
    for (const weight of tile.weights) {
      const holders = this.holders.get(weight)! - 1;
      if (holders > 0) this.holders.set(weight, holders);
      else this.holders.delete(weight);
    }
  }
}

/** A tile is one 32-bit word across and this many rows high. */
export const TILE_ROWS = 8;

/** The pixels of one occluder within one row of tiles. */
export class Band {
  /** A word for each row of each tile. */
  readonly bits: Int32Array;
  /** These hold all pixels. */
  left = 0;
  right = 0;
  firstRow = 0;
  endRow = 0;
  /** The depth at a pixel of the screen is at most `min(farthest, depth + slopeX * x + slopeY * y)`. */
  depth = 0.5;
  slopeX = 0.5;
  slopeY = 0.5;
  farthest = 0.5;

  constructor(private readonly tilesAcross: number) {
    this.bits = new Int32Array(tilesAcross * TILE_ROWS);
    this.restart();
  }

  /** Call once `bits` has been emptied. */
  restart(): void {
    this.left = this.tilesAcross << 5;
    this.right = 0;
  }

  /** Rows come in rising order. `end` is the pixel after the last. */
  addSpan(row: number, start: number, end: number): void {
    if (this.right === 0) this.firstRow = row;
    this.endRow = row + 1;
    if (start < this.left) this.left = start;
    if (end > this.right) this.right = end;
    setBits(this.bits, row, start, end);
  }
}

/** Sets the pixels from `start` up to `end` in a row whose first word is at `first`. */
export function setBits(words: Int32Array, first: number, start: number, end: number): void {
  const last = first + ((end - 1) >> 5) * TILE_ROWS;
  let bits = ~0 << (start & 31);
  for (let at = first + (start >> 5) * TILE_ROWS; at < last; at += TILE_ROWS, bits = ~0) words[at] |= bits;
  words[last] |= bits & ~(~1 << ((end - 1) & 31));
}

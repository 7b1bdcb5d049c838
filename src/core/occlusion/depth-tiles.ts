/** A tile is one 32-bit word across and this many rows high. */
export const TILE_ROWS = 8;
const WORD = -1;

/**
 * What is known to be covered on screen, after Hasselgren, Andersson and Akenine-Möller's masked occlusion culling.
 * Each tile has a depth that all of it is covered by, and a bit for each pixel that a nearer, unfinished layer covers.
 * Depths grow away from the eye. Pixels are sampled at their centres.
 */
export class DepthTiles {
  widthPx = 0;
  heightPx = 0;
  /** How often a tile has been covered whole, since `clear`. */
  closings = 0;
  private across = 0;
  private wholeDepths = new Float64Array(0);
  private layerDepths = new Float64Array(0);
  private layerBits = new Int32Array(0);
  /** The bits of an empty layer: those beyond the screen's edges count as covered. */
  private blankBits = new Int32Array(0);

  clear(widthPx: number, heightPx: number): void {
    if (widthPx !== this.widthPx || heightPx !== this.heightPx) this.resize(widthPx, heightPx);
    this.wholeDepths.fill(Infinity);
    this.layerDepths.fill(-Infinity);
    this.layerBits.set(this.blankBits);
    this.closings = 0;
  }

  /** Covers a triangle's pixels in one band of tiles. */
  coverBand(band: number, spans: Spans): void {
    const { wholeDepths, layerDepths, layerBits } = this;
    const { starts, ends, firstRow, endRow, slopeX, farthest } = spans;
    for (let column = spans.left >> 5; column <= (spans.right - 1) >> 5; column++) {
      const tile = band * this.across + column;
      const x = column << 5;
      const depth = Math.min(farthest, spans.depth + slopeX * (slopeX > 0 ? x + 32 : x));
      const whole = wholeDepths[tile];
      if (depth >= whole) continue;
      const first = tile * TILE_ROWS;
      // A layer far behind the new triangle would only hold it back.
      if (layerDepths[tile] - depth > Math.min(whole, 1) - layerDepths[tile]) this.dropLayer(tile);
      let touched = 0;
      let filled = endRow - firstRow === TILE_ROWS ? WORD : 0;
      for (let row = firstRow; row < endRow; row++) {
        const bits = bitsFrom(starts[row] - x) & ~bitsFrom(ends[row] - x);
        layerBits[first + row] |= bits;
        touched |= bits;
        filled &= bits;
      }
      if (touched === 0) continue;
      if (filled === WORD || depth > layerDepths[tile]) layerDepths[tile] = depth;
      let row = 0;
      while (row < TILE_ROWS && layerBits[first + row] === WORD) row++;
      if (row < TILE_ROWS) continue;
      wholeDepths[tile] = layerDepths[tile];
      this.dropLayer(tile);
      this.closings++;
    }
  }

  /** True when every pixel from `left`, `bottom` up to `right`, `top` is covered by something nearer than `depth`. */
  hides(left: number, bottom: number, right: number, top: number, depth: number): boolean {
    const { wholeDepths, layerDepths, layerBits } = this;
    // From the top, where the sky usually gives the answer.
    for (let band = (top - 1) >> 3; band >= bottom >> 3; band--) {
      for (let column = left >> 5; column <= (right - 1) >> 5; column++) {
        const tile = band * this.across + column;
        if (wholeDepths[tile] < depth) continue;
        if (layerDepths[tile] >= depth) return false;
        const bits = bitsFrom(left - (column << 5)) & ~bitsFrom(right - (column << 5));
        const end = Math.min(TILE_ROWS, top - band * TILE_ROWS);
        for (let row = Math.max(0, bottom - band * TILE_ROWS); row < end; row++) {
          if (bits & ~layerBits[tile * TILE_ROWS + row]) return false;
        }
      }
    }
    return true;
  }

  /** How many of the tiles under a rectangle are not yet covered whole. */
  countOpen(left: number, bottom: number, right: number, top: number): number {
    let open = 0;
    for (let band = bottom >> 3; band <= (top - 1) >> 3; band++) {
      for (let column = left >> 5; column <= (right - 1) >> 5; column++) {
        if (this.wholeDepths[band * this.across + column] === Infinity) open++;
      }
    }
    return open;
  }

  private dropLayer(tile: number): void {
    this.layerDepths[tile] = -Infinity;
    for (let at = tile * TILE_ROWS; at < (tile + 1) * TILE_ROWS; at++) this.layerBits[at] = this.blankBits[at];
  }

  private resize(widthPx: number, heightPx: number): void {
    this.widthPx = widthPx;
    this.heightPx = heightPx;
    const across = (this.across = Math.ceil(widthPx / 32));
    const tiles = across * Math.ceil(heightPx / TILE_ROWS);
    this.wholeDepths = new Float64Array(tiles);
    this.layerDepths = new Float64Array(tiles);
    this.layerBits = new Int32Array(tiles * TILE_ROWS);
    this.blankBits = this.layerBits.map((_bits, at) => {
      const tile = Math.floor(at / TILE_ROWS);
      const y = Math.floor(tile / across) * TILE_ROWS + (at % TILE_ROWS);
      return y >= heightPx ? WORD : bitsFrom(widthPx - (tile % across) * 32);
    });
  }
}

/** A triangle's pixels within one band of tiles. */
export class Spans {
  /** For each row from `firstRow` up to `endRow`, its first pixel and the one after its last. */
  readonly starts = new Int32Array(TILE_ROWS);
  readonly ends = new Int32Array(TILE_ROWS);
  firstRow = 0;
  endRow = 0;
  left = 0;
  right = 0;
  /** The depth at x is at most `min(farthest, depth + slopeX * x)`. */
  depth = 0.5;
  slopeX = 0.5;
  farthest = 0.5;
}

/** The bits of a word from `first` up. */
function bitsFrom(first: number): number {
  return first <= 0 ? WORD : first >= 32 ? 0 : WORD << first;
}

import { Band, setBits, TILE_ROWS } from './band';
import type { ScreenRect } from './screen-rect';

/**
 * What is known to be covered on screen, after Hasselgren, Andersson and Akenine-Möller's masked occlusion culling.
 * Each tile has a depth that all of it is covered by, and a bit for each pixel that a nearer, unfinished layer covers.
 * One more bit says that a pixel is covered by something that the sweep has passed.
 * Depths grow away from the eye. Pixels are sampled at their centres.
 */
export class DepthTiles {
  widthPx = 0;
  heightPx = 0;
  /** Painters keep to these rows. */
  firstY = 0;
  endY = 0;
  /** Where a painter gathers the pixels for `coverBand`. */
  band = new Band(0);
  /** True while what is painted is nearer than all that will be tested, and so needs no depth. */
  isPassed = false;
  /** How often a tile has been painted with depth, since `clear`: a measure of the cost. */
  visits = 0;
  private bandY = 0;
  private across = 0;
  /** Of the tile in hand. */
  private depth = 0.5;
  private wholeDepths = new Float64Array(0);
  private layerDepths = new Float64Array(0);
  private layerBits = new Int32Array(0);
  private passedBits = new Int32Array(0);
  /** The pixels beyond the screen's edges, which count as passed. */
  private blankBits = new Int32Array(0);

  clear(widthPx: number, heightPx: number): void {
    if (widthPx !== this.widthPx || heightPx !== this.heightPx) this.resize(widthPx, heightPx);
    this.wholeDepths.fill(Infinity);
    this.layerDepths.fill(-Infinity);
    this.layerBits.fill(0);
    this.passedBits.set(this.blankBits);
    this.firstY = this.visits = 0;
    this.endY = heightPx;
  }

  /** An occluder's rows come in rising order, with a call to `coverBand` after the last. */
  addSpan(y: number, start: number, end: number): void {
    if (start >= end) return;
    if (this.isPassed) return setBits(this.passedBits, (y & ~7) * this.across + (y & 7), start, end);
    if ((y & ~7) !== this.bandY) this.coverBand();
    this.bandY = y & ~7;
    this.band.addSpan(y & 7, start, end);
  }

  /** Covers the pixels of `band`, and empties it. */
  coverBand(): void {
    const { band, bandY: bottom } = this;
    const { bits, left, right, slopeX, slopeY, farthest } = band;
    if (left >= right) return;
    // Multisampling looks up to half a pixel from the centres.
    const depthAtZero = band.depth + slopeY * (bottom - 0.5 + (slopeY > 0 ? band.endRow : band.firstRow));
    for (let column = left >> 5; column <= (right - 1) >> 5; column++) {
      const tile = (bottom >> 3) * this.across + column;
      const x = slopeX > 0 ? Math.min(right, (column + 1) << 5) : Math.max(left, column << 5);
      this.depth = Math.min(farthest, depthAtZero + slopeX * (x - 0.5));
      if (this.depth < this.wholeDepths[tile]) this.coverTile(tile, column * TILE_ROWS);
      for (let at = column * TILE_ROWS; at < (column + 1) * TILE_ROWS; at++) bits[at] = 0;
      this.visits++;
    }
    band.restart();
  }

  /** True when every pixel of a rectangle is covered by something nearer. */
  hides(rect: ScreenRect): boolean {
    // From the top, where the sky usually gives the answer.
    let band = (rect.top - 1) >> 3;
    while (band >= rect.bottom >> 3 && this.hidesBand(rect, band)) band--;
    return band < rect.bottom >> 3;
  }

  /** Limits painting to the rows in which a rectangle shows, which often are only its top. False when there are none. */
  focusOn(rect: ScreenRect): boolean {
    let low = rect.bottom >> 3;
    let high = (rect.top - 1) >> 3;
    while (high >= low && this.hidesBand(rect, high)) high--;
    while (low < high && this.hidesBand(rect, low)) low++;
    this.firstY = Math.max(rect.bottom, low * TILE_ROWS);
    this.endY = Math.min(rect.top, (high + 1) * TILE_ROWS);
    return rect.areaPx > 0 && this.firstY < this.endY;
  }

  private coverTile(tile: number, firstWord: number): void {
    const { wholeDepths, layerDepths, layerBits, passedBits, depth } = this;
    const { bits } = this.band;
    let touched = 0;
    let filled = ~0;
    for (let at = firstWord; at < firstWord + TILE_ROWS; at++) {
      touched |= bits[at];
      filled &= bits[at];
    }
    if (touched === 0) return;
    if (filled === ~0) {
      wholeDepths[tile] = depth;
      if (layerDepths[tile] >= depth) this.dropLayer(tile);
      return;
    }
    // A layer far behind the new pixels would only hold them back.
    if (layerDepths[tile] - depth > Math.min(wholeDepths[tile], 1) - layerDepths[tile]) this.dropLayer(tile);
    layerDepths[tile] = Math.max(layerDepths[tile], depth);
    let covered = ~0;
    for (let row = 0, at = tile * TILE_ROWS; row < TILE_ROWS; row++, at++)
      covered &= (layerBits[at] |= bits[firstWord + row]) | passedBits[at];
    if (covered !== ~0) return;
    wholeDepths[tile] = layerDepths[tile];
    this.dropLayer(tile);
  }

  private hidesBand({ left, bottom, right, top, depth }: ScreenRect, band: number): boolean {
    const { wholeDepths, layerDepths, layerBits, passedBits } = this;
    const firstRow = Math.max(0, bottom - band * TILE_ROWS);
    const endRow = Math.min(TILE_ROWS, top - band * TILE_ROWS);
    for (let column = left >> 5; column <= (right - 1) >> 5; column++) {
      const tile = band * this.across + column;
      if (wholeDepths[tile] < depth) continue;
      const layer = layerDepths[tile] < depth ? ~0 : 0;
      let covered = ~0;
      for (let at = tile * TILE_ROWS + firstRow; at < tile * TILE_ROWS + endRow; at++)
        covered &= passedBits[at] | (layerBits[at] & layer);
      if (~covered & bitsFrom(left - (column << 5)) & ~bitsFrom(right - (column << 5))) return false;
    }
    return true;
  }

  private dropLayer(tile: number): void {
    this.layerDepths[tile] = -Infinity;
    for (let at = tile * TILE_ROWS; at < (tile + 1) * TILE_ROWS; at++) this.layerBits[at] = 0;
  }

  private resize(widthPx: number, heightPx: number): void {
    this.widthPx = widthPx;
    this.heightPx = heightPx;
    const across = (this.across = Math.ceil(widthPx / 32));
    const tiles = across * Math.ceil(heightPx / TILE_ROWS);
    this.band = new Band(across);
    this.wholeDepths = new Float64Array(tiles);
    this.layerDepths = new Float64Array(tiles);
    this.layerBits = new Int32Array(tiles * TILE_ROWS);
    this.passedBits = new Int32Array(tiles * TILE_ROWS);
    this.blankBits = this.layerBits.map((_bits, at) => {
      const tile = Math.floor(at / TILE_ROWS);
      const y = Math.floor(tile / across) * TILE_ROWS + (at % TILE_ROWS);
      return y >= heightPx ? ~0 : bitsFrom(widthPx - (tile % across) * 32);
    });
  }
}

/** The bits of a word from `first` up. */
function bitsFrom(first: number): number {
  return first >= 32 ? 0 : ~0 << Math.max(0, first);
}

import type { DepthTiles } from './depth-tiles';
import { Faces } from './faces';

/** Bits for the sides of the frustum that a vertex lies beyond. */
const NEAR = 16;
/** Screen x, y and depth, then clip x, y, z and w. */
const STRIDE = 7;
const CLIP = 3;
/** Room for the two vertices that the near plane may add to a triangle. */
const SPARE_VERTICES = 2;

/** Paints triangles into depth tiles. Shared edges leave no gap, as both sides work them out from the same numbers. */
export class OccluderPainter {
  private vertices = new Float64Array(0);
  private sides = new Uint8Array(0);
  private readonly corners = new Int32Array(4);
  private faces = 0;

  constructor(private readonly tiles: DepthTiles) {}

  /** `toClip` is column-major, with the near plane at z = -w. */
  paint(positions: Float32Array, indices: Uint32Array, toClip: ArrayLike<number>, faces: number): void {
    const count = positions.length / 3;
    if (this.sides.length < count + SPARE_VERTICES) {
      this.sides = new Uint8Array(2 * count + SPARE_VERTICES);
      this.vertices = new Float64Array(this.sides.length * STRIDE);
    }
    const { vertices, sides } = this;
    this.faces = faces;
    for (let vertex = 0; vertex < count; vertex++) {
      const x = positions[vertex * 3];
      const y = positions[vertex * 3 + 1];
      const z = positions[vertex * 3 + 2];
      for (let row = 0, at = vertex * STRIDE + CLIP; row < 4; row++, at++) {
        vertices[at] = toClip[row] * x + toClip[row + 4] * y + toClip[row + 8] * z + toClip[row + 12];
      }
      this.project(vertex);
    }
    for (let at = 0; at < indices.length; at += 3) {
      const a = indices[at];
      const b = indices[at + 1];
      const c = indices[at + 2];
      if (sides[a] & sides[b] & sides[c]) continue;
      if ((sides[a] | sides[b] | sides[c]) & NEAR) this.clipAndFill(indices, at, count);
      else this.fill(a * STRIDE, b * STRIDE, c * STRIDE);
    }
  }

  private project(vertex: number): void {
    const { vertices, tiles } = this;
    const at = vertex * STRIDE;
    const x = vertices[at + CLIP];
    const y = vertices[at + CLIP + 1];
    const z = vertices[at + CLIP + 2];
    const w = vertices[at + CLIP + 3];
    this.sides[vertex] = +(x < -w) | (+(x > w) << 1) | (+(y < -w) << 2) | (+(y > w) << 3) | (z < -w ? NEAR : 0);
    const scale = 1 / w;
    // Less half a pixel, so that pixel centres are whole numbers.
    vertices[at] = (x * scale + 1) * 0.5 * tiles.widthPx - 0.5;
    vertices[at + 1] = (y * scale + 1) * 0.5 * tiles.heightPx - 0.5;
    vertices[at + 2] = z * scale;
  }

  private clipAndFill(indices: Uint32Array, first: number, spare: number): void {
    const { vertices, sides, corners } = this;
    let count = 0;
    for (let edge = 0; edge < 3; edge++) {
      const from = indices[first + edge];
      const to = indices[first + ((edge + 1) % 3)];
      if (!(sides[from] & NEAR)) corners[count++] = from * STRIDE;
      if (!((sides[from] ^ sides[to]) & NEAR)) continue;
      const inner = (sides[from] & NEAR ? to : from) * STRIDE + CLIP;
      const outer = (sides[from] & NEAR ? from : to) * STRIDE + CLIP;
      const innerGap = vertices[inner + 2] + vertices[inner + 3];
      const share = innerGap / (innerGap - vertices[outer + 2] - vertices[outer + 3]);
      for (let row = 0; row < 4; row++) {
        vertices[spare * STRIDE + CLIP + row] =
          vertices[inner + row] + share * (vertices[outer + row] - vertices[inner + row]);
      }
      this.project(spare);
      corners[count++] = spare++ * STRIDE;
    }
    for (let corner = 2; corner < count; corner++) this.fill(corners[0], corners[corner - 1], corners[corner]);
  }

  private fill(a: number, b: number, c: number): void {
    const { vertices: v, tiles } = this;
    const area = (v[b] - v[a]) * (v[c + 1] - v[a + 1]) - (v[c] - v[a]) * (v[b + 1] - v[a + 1]);
    if (!(this.faces === Faces.both ? area !== 0 : area * this.faces > 0)) return;
    const low = v[a + 1] <= v[b + 1] ? (v[a + 1] <= v[c + 1] ? a : c) : v[b + 1] <= v[c + 1] ? b : c;
    const high = v[a + 1] > v[b + 1] ? (v[a + 1] > v[c + 1] ? a : c) : v[b + 1] > v[c + 1] ? b : c;
    const middle = a + b + c - low - high;
    const firstY = Math.max(tiles.firstY, Math.ceil(v[low + 1]));
    const endY = Math.min(tiles.endY, Math.ceil(v[high + 1]));
    if (!(firstY < endY)) return;

    if (!tiles.isPassed) this.setDepth(a, b, c);
    const middleY = Math.max(firstY, Math.min(endY, Math.ceil(v[middle + 1]))) | 0;
    this.fillRows(low, high, low, middle, firstY | 0, middleY);
    this.fillRows(low, high, middle, high, middleY, endY | 0);
    tiles.coverBand();
  }

  /** Between two edges, each given from its lower end. */
  private fillRows(low: number, high: number, otherLow: number, otherHigh: number, firstY: number, endY: number): void {
    if (firstY >= endY) return;
    const { vertices: v, tiles } = this;
    const { widthPx } = tiles;
    const lowX = v[low];
    const lowY = v[low + 1];
    const otherX = v[otherLow];
    const otherY = v[otherLow + 1];
    const slope = (v[high] - lowX) / (v[high + 1] - lowY);
    const otherSlope = (v[otherHigh] - otherX) / (v[otherHigh + 1] - otherY);
    for (let y = firstY; y < endY; y++) {
      const one = Math.ceil(Math.min(widthPx, Math.max(0, lowX + slope * (y - lowY)))) | 0;
      const other = Math.ceil(Math.min(widthPx, Math.max(0, otherX + otherSlope * (y - otherY)))) | 0;
      tiles.addSpan(y, Math.min(one, other), Math.max(one, other));
    }
  }

  private setDepth(a: number, b: number, c: number): void {
    const { vertices: v } = this;
    const { band } = this.tiles;
    const area = (v[b] - v[a]) * (v[c + 1] - v[a + 1]) - (v[c] - v[a]) * (v[b + 1] - v[a + 1]);
    band.slopeX =
      ((v[b + 2] - v[a + 2]) * (v[c + 1] - v[a + 1]) - (v[c + 2] - v[a + 2]) * (v[b + 1] - v[a + 1])) / area;
    band.slopeY = ((v[c + 2] - v[a + 2]) * (v[b] - v[a]) - (v[b + 2] - v[a + 2]) * (v[c] - v[a])) / area;
    band.depth = v[a + 2] - band.slopeX * v[a] - band.slopeY * v[a + 1];
    band.farthest = Math.max(v[a + 2], v[b + 2], v[c + 2]);
  }
}

import { refill } from '../placements';
import type { DepthTiles } from './depth-tiles';
import { Faces } from './faces';
import { ScreenRect } from './screen-rect';

/** An edge on screen: x and y of its start, then of its end. Pixel centres are whole numbers. */
const EDGE_STRIDE = 4;
const NONE = -1;

/** Fills the pixels that an outline winds round. */
export class OutlineFiller {
  /** Holds the outline. */
  readonly rect = new ScreenRect();
  private edges = new Float64Array(64);
  private length = 0;
  /** Clip-space x, y, z and w of an edge's two ends, then of the first place where the near plane cut the outline. */
  private readonly ends = new Float64Array(12);
  private isCut = false;
  /** For each row, a list of where edges cross it, from left to right: twice x, plus 1 for an edge that runs down. */
  private firstCrossings = new Int32Array(0);
  private nextCrossings = new Int32Array(4096);
  private crossings = new Int32Array(4096);

  constructor(private readonly tiles: DepthTiles) {}

  /** Takes the pairs of points from `first` up to `end`. `toClip` is column-major, with the near plane at z = -w. */
  project(points: Float32Array, first: number, end: number, toClip: readonly number[]): this {
    const { ends, rect } = this;
    this.length = rect.right = rect.top = 0;
    rect.left = this.tiles.widthPx;
    rect.bottom = this.tiles.heightPx;
    rect.depth = Infinity;
    this.isCut = false;
    for (let at = first; at < end; at += 6) {
      for (let to = 0; to < 8; to++) {
        const from = to < 4 ? at : at + 3;
        const row = to & 3;
        ends[to] =
          toClip[row] * points[from] +
          toClip[row + 4] * points[from + 1] +
          toClip[row + 8] * points[from + 2] +
          toClip[row + 12];
      }
      const isStartIn = ends[2] + ends[3] >= 0;
      if (isStartIn !== ends[6] + ends[7] >= 0) this.addCutEdge(isStartIn ? 4 : 0);
      else if (isStartIn) this.addEdge(0, 4);
    }
    return this;
  }

  /** Covers them at the depth that the tiles' band has been given. `faces` is one of `Faces`. */
  fill(faces: number): void {
    const { tiles } = this;
    const { firstY, endY } = tiles;
    this.listCrossings();
    const { firstCrossings, nextCrossings, crossings } = this;
    for (let y = firstY; y < endY; y++) {
      for (let at = firstCrossings[y], winding = 0, start = 0; at !== NONE; at = nextCrossings[at]) {
        const x = crossings[at] >> 1;
        if (faces === Faces.both ? winding !== 0 : winding * faces > 0) tiles.addSpan(y, start, x);
        winding += crossings[at] & 1 ? 1 : -1;
        start = x;
      }
    }
    tiles.coverBand();
  }

  /** The outline is closed along the near plane, by way of the first cut. */
  private addCutEdge(outer: number): void {
    const { ends } = this;
    const inner = 4 - outer;
    const innerGap = ends[inner + 2] + ends[inner + 3];
    const share = innerGap / (innerGap - ends[outer + 2] - ends[outer + 3]);
    for (let row = 0; row < 4; row++) {
      ends[outer + row] = ends[inner + row] + share * (ends[outer + row] - ends[inner + row]);
      if (!this.isCut) ends[8 + row] = ends[outer + row];
    }
    this.isCut = true;
    this.addEdge(0, 4);
    if (outer === 0) this.addEdge(8, 0);
    else this.addEdge(4, 8);
  }

  private addEdge(start: number, end: number): void {
    if (this.length === this.edges.length) this.edges = refill(new Float64Array(2 * this.length), this.edges);
    this.addPoint(start);
    this.addPoint(end);
  }

  private addPoint(at: number): void {
    const { ends, edges, rect } = this;
    const { widthPx, heightPx } = this.tiles;
    const scale = 1 / ends[at + 3];
    const x = (edges[this.length++] = (ends[at] * scale + 1) * 0.5 * widthPx - 0.5);
    const y = (edges[this.length++] = (ends[at + 1] * scale + 1) * 0.5 * heightPx - 0.5);
    const column = Math.ceil(Math.max(0, Math.min(widthPx, x))) | 0;
    const row = Math.ceil(Math.max(0, Math.min(heightPx, y))) | 0;
    rect.left = Math.min(rect.left, column);
    rect.right = Math.max(rect.right, column);
    rect.bottom = Math.min(rect.bottom, row);
    rect.top = Math.max(rect.top, row);
    rect.depth = Math.min(rect.depth, ends[at + 2] * scale);
  }

  private listCrossings(): void {
    const { edges } = this;
    const { widthPx, heightPx, firstY, endY } = this.tiles;
    if (this.firstCrossings.length < heightPx) this.firstCrossings = new Int32Array(heightPx);
    const firstCrossings = this.firstCrossings.fill(NONE, firstY, endY);
    for (let at = 0, count = 0; at < this.length; at += EDGE_STRIDE) {
      // From its lower end, so that two walls which share an edge leave no gap.
      const runsDown = edges[at + 3] < edges[at + 1] ? 1 : 0;
      const low = at + 2 * runsDown;
      const high = at + 2 - 2 * runsDown;
      const slope = (edges[high] - edges[low]) / (edges[high + 1] - edges[low + 1]);
      const stopY = Math.ceil(Math.max(firstY, Math.min(endY, edges[high + 1]))) | 0;
      if (count + heightPx > this.crossings.length) this.makeRoom(2 * (count + heightPx));
      const { crossings, nextCrossings } = this;
      for (let y = Math.ceil(Math.max(firstY, Math.min(endY, edges[low + 1]))) | 0; y < stopY; y++, count++) {
        const x = Math.ceil(Math.max(0, Math.min(widthPx, edges[low] + slope * (y - edges[low + 1]))));
        const crossing = (crossings[count] = (x << 1) | runsDown);
        let before = NONE;
        let after = firstCrossings[y];
        while (after !== NONE && crossings[after] < crossing) after = nextCrossings[(before = after)];
        nextCrossings[count] = after;
        if (before === NONE) firstCrossings[y] = count;
        else nextCrossings[before] = count;
      }
    }
  }

  private makeRoom(length: number): void {
    this.crossings = refill(new Int32Array(length), this.crossings);
    this.nextCrossings = refill(new Int32Array(length), this.nextCrossings);
  }
}

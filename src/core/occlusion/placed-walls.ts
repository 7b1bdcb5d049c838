import { Matrix4 } from 'three';
import { CenteredBox } from '../centered-box';
import { MIRRORED, SCALE, SHAPE_STRIDE, type Placements } from '../placements';
import type { View } from '../view';
import type { DepthTiles } from './depth-tiles';
import { Faces } from './faces';
import type { OutlineFiller } from './outline-filler';
import { Sight, type Sweep } from './sweep';
import { Wall, type DrawnWalls } from './walls';

/** Smaller walls hide too little to be worth painting, and so do more ragged ones. */
const LEAST_PX = 64;
const LEAST_PX_PER_EDGE = 12;

const box = new CenteredBox();
/** In clip space. Depth grows away from the eye, so a plane that faces it falls with z. */
const plane = new Float64Array(4);

/** The walls of one level of one placement, as a view sees them. A wall is known by where its row of the table starts. */
export class PlacedWalls {
  private walls: DrawnWalls | null = null;
  private faces = 0;
  /** Pixels that a unit of the model covers where w is 1. */
  private pixelsPerUnit = 0.5;
  private readonly sight = new Sight();
  private readonly toClip = new Matrix4();
  private readonly fromClip = new Matrix4();

  constructor(
    private readonly tiles: DepthTiles,
    private readonly filler: OutlineFiller,
    private readonly sweep: Sweep,
  ) {}

  /** `worldToClip` has the near plane at z = -w. */
  place(walls: DrawnWalls, placements: Placements<unknown>, id: number, view: View, worldToClip: Matrix4): this {
    this.walls = walls;
    this.faces = placements.flags[id] & MIRRORED ? 0 - walls.faces : walls.faces;
    this.pixelsPerUnit = view.pixelsPerUnit * placements.shapes[id * SHAPE_STRIDE + SCALE];
    this.fromClip.copy(placements.getMatrix(id, this.toClip).premultiply(worldToClip)).invert();
    this.sight.follow(this.toClip);
    return this;
  }

  /** Gives turns in the sweep to those that are worth painting. */
  queue(kind: number): void {
    const { sight } = this;
    for (let row = 0; row < this.walls!.table.length; row += Wall.stride) {
      if (!this.isLarge(row) || !this.facesEye(row) || sight.misses(box)) continue;
      // Where the near plane cuts a wall open, its outline says nothing.
      if (isScreenInFront() || !sight.isCutByNearPlane(box)) this.sweep.addOccluder(kind, row, box, sight);
    }
  }

  /** Returns how many edges it took. */
  paint(row: number): number {
    const { table, edges } = this.walls!;
    const first = table[row + Wall.firstEdge] | 0;
    const end = table[row + Wall.endEdge] | 0;
    const outline = this.filler.project(edges, first, end, this.toClip.elements);
    if (!this.tiles.focusOn(outline.rect)) return 0;
    this.locate(row);
    this.tiles.isPassed = this.sweep.isShallow(box, this.sight);
    this.setDepth(row);
    outline.fill(this.faces);
    return (end - first) / 6;
  }

  release(): void {
    this.walls = null;
  }

  private locate(row: number): void {
    const { table } = this.walls!;
    box.x = table[row + Wall.center];
    box.y = table[row + Wall.center + 1];
    box.z = table[row + Wall.center + 2];
    box.halfX = table[row + Wall.halfSize];
    box.halfY = table[row + Wall.halfSize + 1];
    box.halfZ = table[row + Wall.halfSize + 2];
  }

  /** Leaves its bounds in `box`. */
  private isLarge(row: number): boolean {
    const { table } = this.walls!;
    const m = this.toClip.elements;
    this.locate(row);
    const scale = this.pixelsPerUnit / Math.max(0, m[3] * box.x + m[7] * box.y + m[11] * box.z + m[15]);
    const edges = (table[row + Wall.endEdge] - table[row + Wall.firstEdge]) / 6;
    return table[row + Wall.area] * scale * scale >= Math.max(LEAST_PX, edges * LEAST_PX_PER_EDGE);
  }

  /** Leaves the nearer of its planes in `plane`. */
  private facesEye(row: number): boolean {
    this.setPlane(row, Wall.front);
    if (plane[2] < 0 || this.faces !== Faces.both) return plane[2] < 0;
    this.setPlane(row, Wall.back);
    return plane[2] > 0;
  }

  /** That of the plane on the far side, which none of the wall's triangles is behind. */
  private setDepth(row: number): void {
    const { band, widthPx, heightPx } = this.tiles;
    this.setPlane(row, Wall.front);
    if (plane[2] < 0) this.setPlane(row, Wall.back);
    band.slopeX = (-2 * plane[0]) / plane[2] / widthPx;
    band.slopeY = (-2 * plane[1]) / plane[2] / heightPx;
    band.depth = (plane[0] + plane[1] - plane[3]) / plane[2] + (band.slopeX + band.slopeY) / 2;
    band.farthest = Infinity;
  }

  /** `height` is `Wall.front` or `Wall.back`. */
  private setPlane(row: number, height: number): void {
    const { table } = this.walls!;
    const m = this.fromClip.elements;
    for (let at = 0; at < 16; at += 4) {
      plane[at >> 2] =
        table[row] * m[at] + table[row + 1] * m[at + 1] + table[row + 2] * m[at + 2] - table[row + height] * m[at + 3];
    }
  }
}

/** True when all four corners of the screen, on the near plane, lie on the eye's side of `plane`. */
function isScreenInFront(): boolean {
  return Math.abs(plane[2]) - Math.sign(plane[2]) * plane[3] > Math.abs(plane[0]) + Math.abs(plane[1]);
}

import { Matrix4 } from 'three';
import { SOLID } from '../dither';
import type { DrawList } from '../draw-list';
import { MIRRORED, type Placements } from '../placements';
import { type SelectableLevel } from '../region';
import type { View } from '../view';
import type { DepthTiles } from './depth-tiles';
import { OccluderPainter } from './occluder-painter';
import { OutlineFiller } from './outline-filler';
import { PlacedWalls } from './placed-walls';
import type { ScreenBox } from './screen-box';
import type { Sweep } from './sweep';
import { Wall, type DrawnWalls } from './walls';
import type { Box } from '../box';
import type { Patches } from './patches';

/** Some triangles of a level, as they are drawn. */
export interface Surface {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  /** One of `Faces`; null unless it hides all that is behind it. */
  readonly opaqueFaces: number | null;
  readonly patches?: Patches;
}

export interface OccludingLevel extends SelectableLevel {
  readonly kind: string;
  readonly draws: readonly Surface[];
  /** Painted in place of its triangles. A cluster has those of its whole level. */
  readonly walls?: DrawnWalls;
}

/**
 * For deciding what to download: painting heavy levels takes longer than drawing what they hide, but much less than
 * fetching it. Everything is then painted with its depth.
 */
export interface Thorough {
  /** In triangles. */
  readonly budget: number;
  /** `bounds` are those of the surface's region, in the placement `id`. */
  paint(
    surface: Surface,
    place: { faces: number; id: number; bounds: Readonly<Box> },
    box: ScreenBox,
    occluders: Occluders,
  ): void;
}

/** Smaller things hide too little to be worth painting, and so do denser ones. */
const LEAST_AREA_PX = 512;
const LEAST_PX_PER_TRIANGLE = 100;
/** A frame paints at most this share of the triangles that it might save, within these limits. */
const PAINTED_SHARE = 0.2;
const LEAST_PAINTED = 2000;
const MOST_PAINTED = 16_000;
/** Looking through this many walls takes as long as painting one triangle. */
const WALLS_PER_TRIANGLE = 4;

const toClip = new Matrix4();

/** Paints those entries of a draw list that are worth it, within a budget. */
export class Occluders {
  /** Triangles, and edges of walls, since `begin`: a measure of the cost. */
  painted = 0;
  private budget = 0;
  private thorough: Thorough | null = null;
  private view!: View;
  private readonly painter: OccluderPainter;
  private readonly filler: OutlineFiller;
  private readonly placedWalls: PlacedWalls[] = [];
  private placedCount = 0;

  constructor(
    private readonly placements: Placements<unknown>,
    private readonly tiles: DepthTiles,
    private readonly sweep: Sweep,
  ) {
    this.painter = new OccluderPainter(tiles);
    this.filler = new OutlineFiller(tiles);
  }

  begin(list: DrawList, view: View, thorough: Thorough | null): void {
    this.view = view;
    this.thorough = thorough;
    this.painted = 0;
    this.budget =
      thorough?.budget ?? Math.min(MOST_PAINTED, Math.max(LEAST_PAINTED, Math.round(list.triangles * PAINTED_SHARE)));
  }

  end(): void {
    while (this.placedCount > 0) this.placedWalls[--this.placedCount].release();
  }

  /** For an entry that `box` has just been found to show. */
  isWorthPainting(list: DrawList<OccludingLevel>, entry: number, box: ScreenBox): boolean {
    const { walls, triangles } = list.levels[entry];
    const leastPx = Math.max(LEAST_AREA_PX, this.thorough ? 0 : triangles * LEAST_PX_PER_TRIANGLE);
    return !walls && box.rect.areaPx >= leastPx && isSolid(list, entry);
  }

  /** In the turn that the sweep gave it. */
  paint(list: DrawList<OccludingLevel>, entry: number, box: ScreenBox): void {
    const { placements, sweep, thorough } = this;
    const { draws, triangles } = list.levels[entry];
    if (this.painted + (thorough ? 0 : triangles) > this.budget || !this.tiles.focusOn(box.rect)) return;
    const id = list.placements[entry];
    placements.getMatrix(id, toClip).premultiply(box.toClip);
    this.tiles.isPassed = sweep.isShallow(box, sweep.world);
    for (let at = 0; at < draws.length; at++) {
      const { opaqueFaces, positions, indices } = draws[at];
      if (opaqueFaces === null) continue;
      const faces = placements.flags[id] & MIRRORED ? 0 - opaqueFaces : opaqueFaces;
      if (thorough) thorough.paint(draws[at], { faces, id, bounds: list.regions[entry].bounds }, box, this);
      else this.paintTriangles(positions, indices, faces);
    }
  }

  /** Gives an entry's walls turns of their own, once `box` has shown that they may matter. Their kinds are 0 and up. */
  queueWalls(list: DrawList<OccludingLevel>, entry: number, box: ScreenBox): void {
    if (box.rect.areaPx < LEAST_AREA_PX || !isSolid(list, entry) || this.painted >= this.budget) return;
    const walls = list.levels[entry].walls!;
    const placed = (this.placedWalls[this.placedCount] ??= new PlacedWalls(this.tiles, this.filler, this.sweep));
    placed.place(walls, this.placements, list.placements[entry], this.view, box.toClip).queue(this.placedCount++);
    this.painted += Math.floor(walls.table.length / Wall.stride / WALLS_PER_TRIANGLE);
  }

  paintWall(kind: number, row: number): void {
    if (this.painted < this.budget) this.painted += this.placedWalls[kind].paint(row);
  }

  /** Those of the entry that is being painted. */
  paintTriangles(positions: Float32Array, indices: Uint32Array, faces: number): void {
    this.painter.paint(positions, indices, toClip.elements, faces);
    this.painted += indices.length / 3;
  }
}

function isSolid(list: DrawList<OccludingLevel>, entry: number): boolean {
  return list.dithers[entry] === SOLID && list.levels[entry].kind !== 'impostor';
}

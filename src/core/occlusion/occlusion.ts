import { Matrix4 } from 'three';
import { SOLID } from '../dither';
import type { DrawList } from '../draw-list';
import { MIRRORED } from '../placements';
import type { Population } from '../population';
import { CLUSTER_INDEX, type SelectableLevel } from '../region';
import type { Selection } from '../selection';
import type { Cell } from '../cell';
import { DepthTiles } from './depth-tiles';
import { OccluderPainter } from './occluder-painter';
import { ScreenBox } from './screen-box';

/** Some triangles of a level, as they are drawn. */
export interface Surface {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  /** One of `Faces`; null unless it hides all that is behind it. */
  readonly opaqueFaces: number | null;
}

export interface OccludingLevel extends SelectableLevel {
  readonly kind: string;
  readonly draws: readonly Surface[];
}

/** Smaller things hide too little to be worth painting, and so do denser ones. */
const LEAST_OCCLUDER_RADIUS_PX = 16;
const LEAST_PX_PER_TRIANGLE = 24;
/** A frame paints at most this share of the triangles that it might save, within these limits. */
const PAINTED_SHARE = 0.2;
const LEAST_PAINTED = 2000;
const MOST_PAINTED = 16_000;
/** A level that has closed less than this share of the tiles under its bounds, as foliage does, is rested for a while. */
const LEAST_CLOSED_SHARE = 0.03;
const TILES_TO_JUDGE = 24;
const RESTING_CULLS = 240;
/** An impostor that is drawn larger than it was baked blurs past its bounds. */
const IMPOSTOR_GROWTH = 1.06;
/** Sorting keys hold a distance in their upper digits and an entry in the lower ones. */
const ENTRY_RANGE = 2 ** 24;

const matrix = new Matrix4();

/**
 * Drops the entries of a draw list that others hide. The occluders are the very triangles that this frame draws, so
 * nothing that shows is dropped, whatever moved since the last frame.
 */
export class Occlusion {
  /** Triangles painted by the last call: a measure of its cost. */
  painted = 0;
  private readonly tiles = new DepthTiles();
  private readonly painter = new OccluderPainter(this.tiles);
  private readonly box = new ScreenBox(this.tiles);
  private readonly restingUntil = new WeakMap<OccludingLevel, number>();
  private keys = new Float64Array(0);
  private culls = 0;
  private leastPxPerTriangle = 0.5;

  constructor(private readonly population: Population) {}

  /** With more `effort` than 1, that many times more triangles are painted, and denser ones. */
  cull(selection: Selection<OccludingLevel>, effort = 1): void {
    const { view, list, pixelError, errorScale } = selection;
    this.painted = 0;
    if (view.eyeCount !== 1 || list.length < 2 || !(view.widthPx >= 1 && view.heightPx >= 1)) return;
    this.culls++;
    this.tiles.clear(Math.round(view.widthPx), Math.round(view.heightPx));
    this.box.follow(view, 1 + pixelError * errorScale);
    this.leastPxPerTriangle = LEAST_PX_PER_TRIANGLE / effort ** 1.5;
    const budget = effort * Math.min(MOST_PAINTED, Math.max(LEAST_PAINTED, list.triangles * PAINTED_SHARE));
    const count = this.sortOccluders(selection, budget);
    for (let at = 0; at < count; at++) {
      const entry = (this.keys[at] % ENTRY_RANGE) | 0;
      if (this.painted + list.levels[entry].triangles <= budget) this.paint(list, entry);
    }
    if (this.painted > 0) this.dropHidden(list);
  }

  /** Lists the entries that are worth painting in `keys`, nearest first, and returns how many. */
  private sortOccluders({ list, view }: Selection<OccludingLevel>, budget: number): number {
    const { box } = this;
    const { pixelsPerUnit, orthographic } = view;
    if (this.keys.length < list.length) this.keys = new Float64Array(2 * list.length);
    let count = 0;
    for (let entry = 0; entry < Math.min(list.length, ENTRY_RANGE); entry++) {
      const level = list.levels[entry];
      if (list.isBlock[entry] || list.dithers[entry] !== SOLID || level.kind === 'impostor' || level.triangles > budget)
        continue;
      box.setRegion(this.population.placements, list.placements[entry], list.regions[entry]);
      const distance = box.distanceTo(view.eye);
      const radiusPx = (box.radius * pixelsPerUnit) / (orthographic ? 1 : distance);
      if (radiusPx < LEAST_OCCLUDER_RADIUS_PX || radiusPx * radiusPx < level.triangles * this.leastPxPerTriangle)
        continue;
      this.keys[count++] = Math.round(Math.log2(1 + distance * 1e3) * 2 ** 16) * ENTRY_RANGE + entry;
    }
    this.keys.subarray(0, count).sort();
    return count;
  }

  private paint(list: DrawList<OccludingLevel>, entry: number): void {
    const { box, tiles } = this;
    const { placements } = this.population;
    const id = list.placements[entry];
    const level = list.levels[entry];
    if ((this.restingUntil.get(level) ?? 0) > this.culls) return;
    if (box.setRegion(placements, id, list.regions[entry]).isHidden()) return;
    if (box.areaPx < level.triangles * this.leastPxPerTriangle) return;

    const { closings } = tiles;
    const openTiles = box.isWhollyOnScreen ? tiles.countOpen(box.left, box.bottom, box.right, box.top) : 0;
    const { elements } = placements.getMatrix(id, matrix).premultiply(box.toClip);
    const handedness = placements.flags[id] & MIRRORED ? -1 : 1;
    for (let at = 0; at < level.draws.length; at++) {
      const { opaqueFaces, positions, indices } = level.draws[at];
      if (opaqueFaces === null) continue;
      this.painter.paint(positions, indices, elements, opaqueFaces * handedness);
      this.painted += indices.length / 3;
    }
    const isJudged =
      list.regions[entry].index !== CLUSTER_INDEX && openTiles >= TILES_TO_JUDGE && level.triangles > openTiles;
    if (isJudged && tiles.closings - closings < openTiles * LEAST_CLOSED_SHARE)
      this.restingUntil.set(level, this.culls + RESTING_CULLS);
  }

  private dropHidden(list: DrawList<OccludingLevel>): void {
    const { box, population } = this;
    let cell: Cell | null = null;
    let isCellHidden = false;
    let kept = 0;
    let keptOfObject = 0;
    for (let entry = 0; entry < list.length; entry++) {
      const id = list.placements[entry];
      if (list.cells[entry] !== cell) {
        cell = list.cells[entry];
        isCellHidden = cell !== null && box.setBox(cell.bounds).isHidden();
      }
      let isHidden = isCellHidden;
      if (!isHidden && !list.isBlock[entry]) {
        box.setRegion(population.placements, id, list.regions[entry]);
        if (list.levels[entry].kind === 'impostor') box.grow(IMPOSTOR_GROWTH);
        isHidden = box.isHidden();
      }
      const copies = list.isBlock[entry] ? cell!.count : 1;
      // An object's entries lie together.
      const isLastOfObject = entry + 1 === list.length || list.placements[entry + 1] !== id;
      if (isHidden) list.triangles -= list.levels[entry].triangles * copies;
      else keptOfObject++;
      if (isLastOfObject && keptOfObject === 0) list.countDrawn(population.levelOf(id), -copies);
      if (isLastOfObject) keptOfObject = 0;
      if (!isHidden) list.move(entry, kept++);
    }
    list.length = kept;
  }
}

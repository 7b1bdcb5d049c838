import type { DrawList } from '../draw-list';
import type { Population } from '../population';
import type { Selection } from '../selection';
import { DepthTiles } from './depth-tiles';
import { Occluders, type OccludingLevel, type Thorough } from './occluders';
import { ScreenBox } from './screen-box';
import { Sweep } from './sweep';
import type { Box } from '../box';

/** What waits in the sweep, beside single walls. Each is known by an entry: its first, where it stands for several. */
const Kind = { cell: -1, entry: -2, level: -3, occluder: -4 } as const;
/** An impostor that is drawn larger than it was baked blurs past its bounds. */
const IMPOSTOR_GROWTH = 1.06;

/** Painting this many tiles takes about as long as painting one small triangle. */
const TILES_PER_TRIANGLE = 4;

type List = DrawList<OccludingLevel>;

/**
 * Drops the entries of a draw list that others hide. It sweeps away from the eye: each thing is tested when all that
 * is nearer has been painted and before anything farther blurs the tiles' depths, and is then painted itself. The
 * occluders are what this very frame draws, so nothing that shows is dropped, whatever moved since the last one.
 */
export class Occlusion {
  private readonly tiles = new DepthTiles();
  private readonly box = new ScreenBox(this.tiles);
  private readonly sweep = new Sweep();
  private readonly occluders: Occluders;
  /** Cells, levels and entries in the sweep. Once there are none, no more need be painted. */
  private untested = 0;
  /** By entry. */
  private shows = new Uint8Array(0);

  constructor(private readonly population: Population) {
    this.occluders = new Occluders(population.placements, this.tiles, this.sweep);
  }

  /** Of the last call, in painted triangles. */
  get cost(): number {
    return this.occluders.painted + Math.floor(this.tiles.visits / TILES_PER_TRIANGLE);
  }

  cull(selection: Selection<OccludingLevel>, thorough: Thorough | null = null): void {
    const { box, sweep, occluders } = this;
    const { view, list } = selection;
    const isThorough = thorough !== null;
    occluders.begin(list, view, thorough);
    if (view.eyeCount !== 1 || !(view.widthPx >= 1 && view.heightPx >= 1)) return;
    this.tiles.clear(Math.round(view.widthPx), Math.round(view.heightPx));
    box.follow(view, 1 + selection.pixelError * selection.errorScale);
    sweep.begin(box.toClip, view, isThorough);
    if (this.shows.length < list.length) this.shows = new Uint8Array(2 * list.length);
    this.shows.fill(0, 0, list.length);

    for (let entry = 0; entry < list.length; entry++) {
      if (entry > 0 && list.cells[entry] === list.cells[entry - 1]) continue;
      if (list.cells[entry]) this.enqueue(list, Kind.cell, entry);
      else this.openCell(list, entry);
    }
    while (isThorough ? sweep.size > 0 : this.untested > 0) {
      const item = sweep.take();
      const { kind } = sweep;
      if (kind < 0 && kind !== Kind.occluder) this.untested--;
      if (kind >= 0) occluders.paintWall(kind, item);
      else if (this.locate(list, kind, item).isHidden()) continue;
      else if (kind === Kind.cell) this.openCell(list, item);
      else if (kind === Kind.level) this.openLevel(list, item);
      else if (kind === Kind.occluder) occluders.paint(list, item, box);
      else {
        this.shows[item] = 1;
        if (occluders.isWorthPainting(list, item, box)) sweep.addOccluder(Kind.occluder, item, box, sweep.world);
      }
    }
    occluders.end();
    this.dropHidden(list);
  }

  /** After a thorough `cull`. `bounds` are in the frame of the placement `id`. */
  hides(id: number, bounds: Readonly<Box>): boolean {
    return this.occluders.painted > 0 && this.box.setPlaced(this.population.placements, id, bounds).isHidden();
  }

  /** A cell's entries lie together. */
  private openCell(list: List, first: number): void {
    for (let entry = first; entry < list.length && list.cells[entry] === list.cells[first]; entry++) {
      if (list.isBlock[entry]) this.shows[entry] = 1;
      else if (!list.levels[entry].walls?.table.length) this.enqueue(list, Kind.entry, entry);
      else if (entry === first || !isOfSameLevel(list, entry)) this.enqueue(list, Kind.level, entry);
    }
  }

  /** For a level with walls, whose clusters lie together. */
  private openLevel(list: List, first: number): void {
    this.occluders.queueWalls(list, first, this.box);
    for (let entry = first; entry === first || (entry < list.length && isOfSameLevel(list, entry)); entry++)
      this.enqueue(list, Kind.entry, entry);
  }

  private enqueue(list: List, kind: number, entry: number): void {
    this.untested++;
    this.sweep.addAtFront(kind, entry, this.locate(list, kind, entry), this.sweep.world);
  }

  private locate(list: List, kind: number, entry: number): ScreenBox {
    const { box } = this;
    const { placements } = this.population;
    if (kind === Kind.cell) return box.setBox(list.cells[entry]!.bounds);
    if (kind === Kind.level) return box.setPlaced(placements, list.placements[entry], list.levels[entry].walls!.bounds);
    box.setRegion(placements, list.placements[entry], list.regions[entry]);
    if (list.levels[entry].kind === 'impostor') box.grow(IMPOSTOR_GROWTH);
    return box;
  }

  private dropHidden(list: List): void {
    let kept = 0;
    let keptOfObject = 0;
    for (let entry = 0; entry < list.length; entry++) {
      const id = list.placements[entry];
      const copies = list.isBlock[entry] ? list.cells[entry]!.count : 1;
      // An object's entries lie together.
      const isLastOfObject = entry + 1 === list.length || list.placements[entry + 1] !== id;
      if (this.shows[entry]) keptOfObject++;
      else list.triangles -= list.levels[entry].triangles * copies;
      if (isLastOfObject && keptOfObject === 0) list.countDrawn(this.population.levelOf(id), -copies);
      if (isLastOfObject) keptOfObject = 0;
      if (this.shows[entry]) list.move(entry, kept++);
    }
    list.length = kept;
  }
}

/** True when an entry with walls has the same ones, in the same place, as the entry before it. */
function isOfSameLevel({ levels, placements }: List, entry: number): boolean {
  return levels[entry].walls === levels[entry - 1].walls && placements[entry] === placements[entry - 1];
}

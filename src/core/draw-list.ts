import type { Dither } from './dither';
import type { Region, SelectableLevel } from './region';
import type { Cell } from './cell';

/** What a selection chose, nearest first. Its arrays are reused, so only the first `length` entries count. */
export class DrawList<Level extends SelectableLevel = SelectableLevel> {
  length = 0;
  readonly placements: number[] = [];
  readonly levels: Level[] = [];
  readonly dithers: Dither[] = [];
  readonly regions: Region<Level>[] = [];
  /** The cell of the index that it was found in, if any. */
  readonly cells: (Cell | null)[] = [];
  /** Where this is true, the entry stands for all of the cell's members, and its placement is one of them. */
  readonly isBlock: boolean[] = [];
  /** The cell that the entries now being added are from. */
  cell: Cell | null = null;

  triangles = 0;
  sourceTriangles = 0;
  objectsInFrustum = 0;
  objectsDrawn = 0;
  fades = 0;
  readonly objectsByLevel: number[] = [];

  clear(): void {
    this.length = this.triangles = this.sourceTriangles = this.objectsInFrustum = this.objectsDrawn = this.fades = 0;
    this.objectsByLevel.fill(0);
    this.cell = null;
  }

  /** Lets go of the levels and cells that old entries point at. */
  trim(): void {
    this.levels.length = this.regions.length = this.cells.length = this.length;
    this.cell = null;
  }

  add(placement: number, region: Region<Level>, level: number, dither: Dither, isBlock = false): void {
    const at = this.length++;
    this.placements[at] = placement;
    this.regions[at] = region;
    this.levels[at] = region.levels[level];
    this.dithers[at] = dither;
    this.cells[at] = this.cell;
    this.isBlock[at] = isBlock;
    this.triangles += this.levels[at].triangles * (isBlock ? this.cell!.count : 1);
  }

  move(from: number, to: number): void {
    this.placements[to] = this.placements[from];
    this.regions[to] = this.regions[from];
    this.levels[to] = this.levels[from];
    this.dithers[to] = this.dithers[from];
    this.cells[to] = this.cells[from];
    this.isBlock[to] = this.isBlock[from];
  }

  countDrawn(level: number, objects: number): void {
    while (this.objectsByLevel.length <= level) this.objectsByLevel.push(0);
    this.objectsByLevel[level] += objects;
    this.objectsDrawn += objects;
  }
}

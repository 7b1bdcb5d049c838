import type { Dither } from './dither';
import type { SelectableLevel } from './region';
import type { Cell } from './spatial-index';

/** What a selection chose, nearest first. Its arrays are reused, so only the first `length` entries count. */
export class DrawList<Level extends SelectableLevel = SelectableLevel> {
  length = 0;
  readonly placements: number[] = [];
  readonly levels: Level[] = [];
  readonly dithers: Dither[] = [];
  /** Where this is set, the entry stands for all of the cell's members, and its placement is one of them. */
  readonly blocks: (Cell | null)[] = [];

  triangles = 0;
  sourceTriangles = 0;
  objectsInFrustum = 0;
  objectsDrawn = 0;
  fades = 0;
  readonly objectsByLevel: number[] = [];

  clear(): void {
    this.length = this.triangles = this.sourceTriangles = this.objectsInFrustum = this.objectsDrawn = this.fades = 0;
    this.objectsByLevel.fill(0);
  }

  /** Lets go of the levels and cells that old entries point at. */
  trim(): void {
    this.placements.length = this.levels.length = this.dithers.length = this.blocks.length = this.length;
  }

  add(placement: number, level: Level, dither: Dither, block: Cell | null): void {
    const at = this.length++;
    this.placements[at] = placement;
    this.levels[at] = level;
    this.dithers[at] = dither;
    this.blocks[at] = block;
    this.triangles += level.triangles * (block ? block.count : 1);
  }

  countDrawn(level: number, objects: number): void {
    while (this.objectsByLevel.length <= level) this.objectsByLevel.push(0);
    this.objectsByLevel[level] += objects;
    this.objectsDrawn += objects;
  }
}

import type { Vector } from '../../levels/picture/view';
import type { Copies } from '../../formats/tileset/copies-file';
import type { TileLevel, TileRegion } from '../../formats/tileset/format';
import type { Tile, TileContent } from './tile';
import type { TileLevelContent } from './tile-level';

/** Regions whose vertices are relative to one origin. They are numbered from 0, as the selector asks. */
export interface Frame {
  readonly origin: Vector;
  regionCount: number;
}

export interface CopiesContent extends TileContent, Copies {
  /** The most that any copy is scaled by. */
  readonly mostScale: number;
}

export interface TileMaker {
  level(level: TileLevel, node: TileNode): Tile<TileLevelContent>;
  copies(node: TileNode): Tile<CopiesContent>;
  /** Its load gives the node its child. */
  index(node: TileNode): Tile;
}

/** A region of a tileset, with its tiles. */
export class TileNode {
  /** Its number in `outerFrame`. */
  readonly index: number;
  /** Its own when it is repeated or has another origin than its parent. There it is number 0. */
  readonly frame: Frame;
  /** One for each of the record's levels, finest first. */
  readonly tiles: Tile<TileLevelContent>[];
  readonly copies: Tile<CopiesContent> | null;
  readonly nestedIndex: Tile | null;
  readonly children: TileNode[];
  /** The last survey that came by it. */
  surveyedIn = -1;

  constructor(
    readonly record: TileRegion,
    readonly parent: TileNode | null,
    maker: TileMaker,
    readonly outerFrame: Frame = parent?.frame ?? { origin: record.origin, regionCount: 0 },
  ) {
    const { origin, levels, copies, index, children, bounds } = record;
    const isSound = [origin, levels, bounds, record.partRanges].every(Array.isArray) && bounds.length === 6;
    if (!isSound || !bounds.every(Number.isFinite)) throw new Error('a region in it is damaged. Build it again');
    this.index = outerFrame.regionCount++;
    const isShifted = levels.length > 0 && origin.some((value, axis) => value !== outerFrame.origin[axis]);
    this.frame = copies || isShifted ? { origin, regionCount: 1 } : outerFrame;
    this.tiles = levels.map((level) => maker.level(level, this));
    this.copies = copies ? maker.copies(this) : null;
    this.nestedIndex = index ? maker.index(this) : null;
    this.children = children.map((child) => new TileNode(child, this, maker));
  }

  /** The coarsest level that can be drawn now. */
  get cover(): Tile<TileLevelContent> | undefined {
    return this.copies && !this.copies.content ? undefined : this.tiles.findLast(isLoaded);
  }

  /** Those of some sorted rows of the part table that it may hold. */
  findRows(sorted: Uint32Array): number[] {
    const { partRanges, firstPart } = this.record;
    const found: number[] = [];
    for (let range = 0; range < partRanges.length; range += 2) {
      const last = firstPart + partRanges[range + 1];
      for (let at = countBelow(sorted, firstPart + partRanges[range]); sorted[at] <= last; at++) found.push(sorted[at]);
    }
    return found;
  }

  /** A repeated region holds no part itself: each of its copies is one, and is styled as a whole. */
  findParts(sorted: Uint32Array): number[] {
    return this.copies ? [] : this.findRows(sorted);
  }

  /** True when its children can take its place in all that `sees` accepts. */
  canSplit(sees: (node: TileNode) => boolean): boolean {
    const { children } = this;
    for (let at = 0; at < children.length; at++) {
      const child = children[at];
      if (!child.cover && !child.isEmpty && sees(child) && !child.canSplit(sees)) return false;
    }
    return children.length > 0;
  }

  /** False for a bake where bakes cannot serve, for a spare where they can, and for a level that failed. */
  isUsable(level: number, withBakes: boolean): boolean {
    const { bake, spare } = this.record.levels[level];
    return !this.tiles[level].hasFailed && (withBakes ? !spare : !bake);
  }

  /** The level that takes the least memory, spares included. */
  findLightest(withBakes: boolean): Tile<TileLevelContent> | undefined {
    const { levels } = this.record;
    let [lightest, leastBytes] = [-1, Infinity];
    levels.forEach(({ bake, decodedBytes, images = [] }, level) => {
      if (this.tiles[level].hasFailed || (bake && !withBakes)) return;
      const bytes = images.reduce((sum, image) => sum + image.decodedBytes, decodedBytes);
      if (bytes <= leastBytes) [lightest, leastBytes] = [level, bytes];
    });
    return this.tiles[lightest];
  }

  private get isEmpty(): boolean {
    return this.tiles.length + this.children.length === 0 && !this.nestedIndex;
  }
}

function isLoaded({ content }: Tile): boolean {
  return content !== null;
}

function countBelow(sorted: Uint32Array, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

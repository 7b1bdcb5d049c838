import type { Vector } from '../levels/picture/view';
import type { Copies } from '../formats/tileset/copies-file';
import type { TileLevel, TileRegion } from '../formats/tileset/format';
import type { Tile, TileContent } from './tile';

/** Regions whose vertices are relative to one origin. They are numbered from 0, as the selector asks. */
export interface Frame {
  readonly origin: Vector;
  regionCount: number;
}

export interface CopiesContent extends TileContent, Copies {
  /** The most that any copy is scaled by. */
  readonly mostScale: number;
}

export interface TileMaker<Level extends TileContent> {
  level(level: TileLevel, node: TileNode<Level>): Tile<Level>;
  copies(node: TileNode<Level>): Tile<CopiesContent>;
  /** Its load gives the node its child. */
  index(node: TileNode<Level>): Tile;
}

/** A region of a tileset, with its tiles. */
export class TileNode<Level extends TileContent> {
  /** Its number in `outerFrame`. */
  readonly index: number;
  /** Its own when it is repeated or has another origin than its parent. There it is number 0. */
  readonly frame: Frame;
  /** One for each of the record's levels, finest first. */
  readonly tiles: Tile<Level>[];
  readonly copies: Tile<CopiesContent> | null;
  readonly nestedIndex: Tile | null;
  readonly children: TileNode<Level>[];
  /** The last survey that came by it. */
  surveyedIn = -1;

  constructor(
    readonly record: TileRegion,
    readonly parent: TileNode<Level> | null,
    maker: TileMaker<Level>,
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
  get cover(): Tile<Level> | undefined {
    return this.copies && !this.copies.content ? undefined : this.tiles.findLast(isLoaded);
  }

  /** True when its children can take its place in all that `sees` accepts. */
  canSplit(sees: (node: TileNode<Level>) => boolean): boolean {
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
  findLightest(withBakes: boolean): Tile<Level> | undefined {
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

import type { DrawList } from '../../core/draw-list';
import type { Region, Supply } from '../../core/region';
import type { View } from '../../core/view';
import type { PartHolder } from '../level-source';
import type { Lacks } from './lacks';
import type { Sight } from './sight';
import type { StreamedRegion } from './streamed-region';
import type { Tile } from './tile';
import type { TileNode } from './tile-node';

/** Where nothing is drawn instead, the error counts as this many times the region's size. */
const BLANK_WEIGHT = 1e6;

/** What the regions of all of a world's tilesets share. */
export interface SupplyState {
  readonly sight: Sight;
  readonly lacks: Lacks;
  readonly errorScale: number;
}

export type SuppliedRegion = Region & { readonly supply: TileSupply };

/** Tells selection which levels of one region of a tileset, in one style, are at hand. */
export class TileSupply implements Supply {
  readonly node: TileNode;
  readonly hasOwnFrame: boolean;
  /** The number of its finest tile's level: 1 when level 0 stands for children or inner copies. */
  readonly firstTile: number;
  private readonly levelCount: number;

  constructor(
    readonly region: StreamedRegion,
    readonly allowsBakes: (region: PartHolder) => boolean,
    private readonly state: SupplyState,
  ) {
    this.node = region.node;
    this.hasOwnFrame = region.hasOwnFrame;
    this.firstTile = region.children.length > 0 || region.levels.length === 0 ? 1 : 0;
    this.levelCount = this.firstTile + region.levels.length;
  }

  get errorScale(): number {
    return this.state.errorScale;
  }

  tileOf(level: number): Tile | undefined {
    return level < this.firstTile ? undefined : this.node.tiles[level - this.firstTile];
  }

  usableLevel(level: number): number {
    const { node, firstTile, levelCount } = this;
    const withBakes = this.allowsBakes(node);
    for (let at = level; at >= firstTile; at--) if (node.isUsable(at - firstTile, withBakes)) return at;
    for (let at = level + 1; firstTile === 0 && at < levelCount; at++) if (node.isUsable(at, withBakes)) return at;
    return 0;
  }

  isLoaded(level: number): boolean {
    return !!this.tileOf(level)?.content;
  }

  canDraw(level: number, id: number, view: View): boolean {
    const { node } = this;
    if (this.hasOwnFrame) return !node.copies || node.cover !== undefined;
    return level >= this.firstTile ? this.isLoaded(level) : node.canSplit(this.state.sight.aim(node, id, view).sees);
  }

  fallback(wanted: number, id: number, view: View, distance: number): number {
    if (this.canDraw(wanted, id, view)) return wanted;
    const { region, firstTile } = this;
    const { lacks } = this.state;
    // A survey stops at the region that lacks, whatever finer ones are drawn for it.
    const maySplit = !lacks.isSurveying && wanted > 0 && this.canDraw(0, id, view);
    const level = this.hasOwnFrame ? 0 : this.findFallback(wanted, maySplit);
    lacks.hasAny = true;
    if (lacks.isSurveying && (level >= firstTile || region.children.length === 0)) {
      const error = this.isLoaded(level) ? region.levels[level - firstTile].error : region.radius * BLANK_WEIGHT;
      lacks.note(this, id, view, { wanted, error, distance });
    }
    return level;
  }

  /** A finer level is right, and so comes before a coarser one. A bake in the wrong style is better than a hole. */
  private findFallback(wanted: number, maySplit: boolean): number {
    const { node, firstTile, levelCount } = this;
    const withBakes = this.allowsBakes(node);
    const serves = (level: number): boolean =>
      this.isLoaded(level) && (withBakes || !node.record.levels[level - firstTile].bake);
    for (let level = wanted - 1; level >= firstTile; level--) if (serves(level)) return level;
    if (maySplit) return 0;
    for (let level = wanted + 1; level < levelCount; level++) if (serves(level)) return level;
    const { cover } = node;
    return cover ? firstTile + node.tiles.indexOf(cover) : this.usableLevel(levelCount - 1);
  }
}

export function isSupplied(region: Region): region is SuppliedRegion {
  return region.supply instanceof TileSupply;
}

/** The tile that an entry of a list draws, if any. */
export function tileAt({ regions, levels }: DrawList, entry: number): Tile | undefined {
  const region = regions[entry];
  return isSupplied(region) ? region.supply.tileOf(region.levels.indexOf(levels[entry])) : undefined;
}

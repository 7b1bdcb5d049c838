import { SCALE, SHAPE_STRIDE } from '../../core/placements';
import { NO_LEVEL } from '../../core/level-numbers';
import type { Tile } from './tile';
import type { Sight } from './sight';
import type { Occlusion } from '../../core/occlusion/occlusion';
import type { Views } from '../../render/views';
import type { TileNode } from './tile-node';
import type { SuppliedRegion, TileSupply } from './tile-supply';

/** A coarse level is loaded on the way only if it is at most this share of what would be loaded in its place. */
const MOST_DETOUR_SHARE = 0.25;

type Sees = (node: TileNode) => boolean;

/** The least that draws all of a region that `sees` accepts, as far as it is known. Null when failures rule it out. */
export function listCover(node: TileNode, supply: TileSupply, sees: Sees): Tile[] | null {
  const { copies, nestedIndex, tiles, children } = node;
  const list = copies ?? nestedIndex;
  if (list?.hasFailed) return null;
  const cover = node.cover ?? node.findLightest(supply.allowsBakes(node));
  if (!cover && tiles.length > 0 && children.length === 0) return null;
  const drawn = cover ? [cover] : joinAll(children.filter(sees).map((child) => listCover(child, supply, sees)));
  return drawn && (list ? [list, ...drawn] : drawn);
}

/** Chooses what to load next for one placement, in the selection that has just been made. */
export class NextTiles {
  /** Regions in view for which a coarser tile was chosen than they need. */
  private readonly detours = new Map<Tile, SuppliedRegion>();

  constructor(
    private readonly views: Views,
    private readonly id: number,
    /** Aimed at that placement. */
    private readonly sight: Sight,
    private readonly occlusion: Occlusion | null,
  ) {}

  /** That level's tile, or what lets the region's children take its place. Null when one of them is lost. */
  forLevel({ supply: { node, firstTile }, children }: SuppliedRegion, level: number, maySkip = true): Tile[] | null {
    if (level >= firstTile) return [node.tiles[level - firstTile]];
    const inView = (children as SuppliedRegion[]).filter(({ supply }) => this.sight.sees(supply.node));
    return joinAll(inView.map((child) => this.forRegion(child, maySkip)));
  }

  /** What will be needed once these, which `forLevel` gave, are drawn. */
  after(tiles: readonly Tile[]): Tile[] {
    const regions = tiles.flatMap((tile) => this.detours.get(tile) ?? []);
    return regions.flatMap((region) => this.forLevel(region, this.findLevel(region)) ?? []);
  }

  /** At most one depth is skipped, so that the picture gets better in steps. */
  private forRegion(region: SuppliedRegion, maySkip: boolean): Tile[] | null {
    const { supply } = region;
    const { node } = supply;
    const cover = listCover(node, supply, this.sight.sees);
    // Where memory is short, the coarsest levels are the ones that are sure to stay.
    if (!cover || supply.hasOwnFrame || supply.errorScale > 1) return cover;
    if (this.occlusion?.hides(this.id, region.bounds)) return cover;
    if (node.tiles.length === 0) return region.children.length > 0 ? this.forLevel(region, 0, maySkip) : cover;
    this.detours.set(cover[0], region);
    // Sizes become known as indexes arrive, and a route that has been begun is kept.
    if (cover.some(isBegun)) return cover;
    const level = this.findLevel(region);
    const direct = maySkip || level >= supply.firstTile ? this.forLevel(region, level, false) : null;
    if (!direct || direct.some(({ hasFailed }) => hasFailed)) return cover;
    return direct.some(isBegun) || weigh(cover) > MOST_DETOUR_SHARE * weigh(direct) ? direct : cover;
  }

  private findLevel(region: SuppliedRegion): number {
    const { population, selector } = this.views;
    const { owners, shapes } = population.placements;
    const scale = shapes[this.id * SHAPE_STRIDE + SCALE];
    const distance = this.sight.distanceTo(region.supply.node, scale);
    return Object.assign(selector.rule, { distance, scale }).choose(owners[this.id]!, region, NO_LEVEL);
  }
}

function joinAll(lists: (Tile[] | null)[]): Tile[] | null {
  return lists.includes(null) ? null : (lists as Tile[][]).flat();
}

export function isIndex({ weights }: Tile): boolean {
  return weights.length === 0;
}

function isBegun(tile: Tile): boolean {
  return !isIndex(tile) && (tile.loading ?? tile.content) !== null;
}

function weigh(tiles: Tile[]): number {
  return tiles.flatMap(({ weights }) => weights).reduce((sum, { bytes }) => sum + bytes, 0);
}

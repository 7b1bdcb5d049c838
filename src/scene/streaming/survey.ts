import { Occlusion } from '../../core/occlusion/occlusion';
import { SCALE, SHAPE_STRIDE } from '../../core/placements';
import type { Region } from '../../core/region';
import { Selection } from '../../core/selection';
import type { View } from '../../core/view';
import type { DrawLevel } from '../../render/draw';
import { Need } from '../../stream/tile';
import type { TileCache } from '../../stream/tile-cache';
import type { World } from '../world';
import { PortalRegion } from './portal-region';
import type { Sight } from './sight';
import { StreamedLevel } from './streamed-level';
import { StreamedRegion } from './streamed-region';
import type { TileLook } from './tile-look';
import type { Node } from './tileset';

/** A region that could not be drawn at the level it should be. */
interface Lack {
  readonly wanted: number;
  /** The error of what stands in, as an angle. */
  readonly urgency: number;
}

/** Where nothing stands in, the error counts as this many times the region's size. */
const BLANK_WEIGHT = 1e6;
const LEAST_DISTANCE = 1e-3;

/** Finds the tiles that a view needs, by selecting for it without fades and dropping what is hidden. */
export class Survey {
  /** Surveys so far. */
  count = 0;
  isRunning = false;
  /** Set when any selection has drawn one level for another. */
  hasSeenLack = false;
  private readonly selection = new Selection<DrawLevel>();
  private readonly occlusion: Occlusion;
  /** By region, then by placement. */
  private readonly lacks = new Map<Region, Map<number, Lack>>();
  private need: Need = Need.wanted;
  private weight = 1;

  constructor(
    private readonly world: World,
    private readonly cache: TileCache,
    private readonly sight: Sight,
  ) {
    this.occlusion = new Occlusion(world.population);
  }

  /** Tells the cache what `source` would draw from `view`. `weight` scales the urgencies. */
  run(source: Selection<DrawLevel>, view: View, need: Need, weight: number): void {
    const { selection, world } = this;
    const { list } = selection;
    const isMain = source === world.views.main.selection;
    Object.assign(selection, source, { list, view, memory: view === source.view && isMain ? 'trial' : 'fresh' });
    Object.assign(this, { need, weight, isRunning: true, count: this.count + 1 });
    world.views.selector.select(selection);
    this.isRunning = false;

    for (let entry = 0; entry < list.length; entry++) {
      const region = list.regions[entry];
      if (isStreamed(region)) this.keepCovers(region.node, region.look);
    }
    if (isMain && world.views.settings.occlusion && world.renderer.clippingPlanes.length === 0)
      this.occlusion.cull(selection);
    for (let entry = 0; entry < list.length; entry++) {
      const [region, level, id] = [list.regions[entry], list.levels[entry], list.placements[entry]];
      const lack = this.lacks.get(region)?.get(id);
      if (lack) this.supply(region as StreamedRegion | PortalRegion, id, lack);
      else if (level instanceof StreamedLevel) this.cache.need(level.tile, need);
    }
    this.lacks.clear();
    list.clear();
    list.trim();
  }

  noteLack(region: StreamedRegion | PortalRegion, id: number, wanted: number, shown: number, distance: number): void {
    this.hasSeenLack = true;
    if (!this.isRunning) return;
    const error = region.isLoaded(shown) ? region.thresholds[shown] : region.radius * BLANK_WEIGHT;
    const scale = this.world.population.placements.shapes[id * SHAPE_STRIDE + SCALE];
    const urgency =
      (this.weight * error * scale) / (this.selection.view.orthographic ? 1 : Math.max(distance, LEAST_DISTANCE));
    const byPlacement = this.lacks.get(region) ?? this.lacks.set(region, new Map()).get(region)!;
    byPlacement.set(id, { wanted, urgency });
  }

  /** Keeps a way back to the root, and asks for what a turn of the camera would need beside it. */
  private keepCovers(leaf: Node, look: TileLook): void {
    const { cache } = this;
    const need = this.need === Need.wanted ? Need.cover : this.need;
    for (let node: Node | null = leaf; node && node.surveyedIn !== this.count; node = node.parent) {
      node.surveyedIn = this.count;
      const { cover, copies } = node;
      if (cover) for (const tile of copies ? [cover, copies] : [cover]) cache.need(tile, need);
      if (node === leaf) continue;
      // Without all of them, a turn would bring the whole region back to a coarse level.
      if (node.tiles.length > 0 && !cover) this.askForCover(node, look, Need.ahead, node.record.radius, seesAll);
      for (const child of node.children) this.askForCover(child, look, Need.ahead, node.record.radius, seesAll);
    }
  }

  private supply(region: StreamedRegion | PortalRegion, id: number, { wanted, urgency }: Lack): void {
    const { cache, need } = this;
    const { node, look } = region;
    const sees = this.sight.aim(node, id, this.selection.view);
    if (!node.cover || region instanceof PortalRegion) return void this.askForCover(node, look, need, urgency, sees);
    if (wanted >= region.firstTile) return cache.need(node.tiles[wanted - region.firstTile], need, urgency);
    if (this.askForChildren(node, look, need, urgency, sees)) return;
    // A child is lost, so the best that the region itself has covers for it.
    const finest = node.tiles.find((_tile, level) => node.isUsable(level, look.allowsBakes(node)));
    if (finest) cache.need(finest, need, urgency);
  }

  /** Asks for the least that draws a region. False when failures rule that out. */
  private askForCover(node: Node, look: TileLook, need: Need, urgency: number, sees: (node: Node) => boolean): boolean {
    const { cache } = this;
    const { copies, nestedIndex, tiles } = node;
    const list = copies ?? nestedIndex;
    if (list) cache.need(list, need, urgency);
    if (list?.hasFailed) return false;
    const cover = node.cover ?? node.findLightest(look.allowsBakes(node));
    if (cover) cache.need(cover, need, urgency);
    if (cover) return true;
    return (tiles.length === 0 || node.children.length > 0) && this.askForChildren(node, look, need, urgency, sees);
  }

  private askForChildren(
    node: Node,
    look: TileLook,
    need: Need,
    urgency: number,
    sees: (node: Node) => boolean,
  ): boolean {
    return (
      node.children.filter(sees).filter((child) => !this.askForCover(child, look, need, urgency, sees)).length === 0
    );
  }
}

function seesAll(): boolean {
  return true;
}

function isStreamed(region: Region): region is StreamedRegion | PortalRegion {
  return region instanceof StreamedRegion || region instanceof PortalRegion;
}

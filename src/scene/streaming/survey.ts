import { SCALE, SHAPE_STRIDE } from '../../core/placements';
import type { Region } from '../../core/region';
import { Selection } from '../../core/selection';
import type { View } from '../../core/view';
import type { DrawLevel } from '../../render/draw';
import { Need, type Tile } from '../../stream/tile';
import type { TileCache } from '../../stream/tile-cache';
import type { World } from '../world';
import { isIndex, listCover, NextTiles } from './next-tiles';
import { Obstacles } from './obstacles';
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
/** Triangles that may hide tiles: for the view, and for the guess at where the camera will be. */
const MOST_PAINTED = 32_000;
const MOST_PAINTED_AHEAD = 10_000;

/** Finds the tiles that a view needs, by selecting for it without fades and dropping what is hidden. */
export class Survey {
  /** Surveys so far. */
  count = 0;
  isRunning = false;
  /** Set when any selection has drawn one level for another. */
  hasSeenLack = false;
  private readonly selection = new Selection<DrawLevel>();
  private readonly obstacles: Obstacles;
  /** By region, then by placement. */
  private readonly lacks = new Map<Region, Map<number, Lack>>();
  private need: Need = Need.wanted;
  private weight = 1;

  constructor(
    private readonly world: World,
    private readonly cache: TileCache,
    private readonly sight: Sight,
  ) {
    this.obstacles = new Obstacles(world.population.placements);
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
    const occludes = isMain && world.views.settings.occlusion && world.renderer.clippingPlanes.length === 0;
    this.obstacles.paint(selection, !occludes ? 0 : need === Need.ahead ? MOST_PAINTED_AHEAD : MOST_PAINTED);
    for (let entry = 0; entry < list.length; entry++) {
      const [region, level, id] = [list.regions[entry], list.levels[entry], list.placements[entry]];
      const lack = this.lacks.get(region)?.get(id);
      if (!isStreamed(region) || (!list.isBlock[entry] && this.obstacles.hides(id, region.bounds))) continue;
      if (lack) this.supply(region, id, lack);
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
    const need = this.need === Need.wanted ? Need.cover : this.need;
    for (let node: Node | null = leaf; node && node.surveyedIn !== this.count; node = node.parent) {
      node.surveyedIn = this.count;
      const { cover, copies, children, record } = node;
      const lightest = node.findLightest(look.allowsBakes(node));
      // When memory is short, a heavier level that covers may go, and the lightest is loaded in its place.
      const mayGo = need === Need.cover && cover !== lightest && look.tileset.streamer.errorScale > 1;
      if (cover) this.cache.need(cover, mayGo ? Need.shown : need);
      if (cover && copies) this.cache.need(copies, need);
      if (node === leaf) continue;
      // Without all of these, a turn would bring a larger region back to a coarse level.
      const beside = children.flatMap((child) => listCover(child, look, seesAll) ?? []);
      this.ask(lightest ? [lightest, ...beside] : beside, Need.ahead, record.radius);
    }
  }

  /** Asks for a region's first picture or its next step of detail, and lines up the step after. */
  private supply(region: StreamedRegion | PortalRegion, id: number, { wanted, urgency }: Lack): void {
    const { need } = this;
    const { node, look } = region;
    const sight = this.sight.aim(node, id, this.selection.view);
    const first = node.cover ? null : (listCover(node, look, sight.sees) ?? []);
    if (first) this.ask(first, need, urgency);
    if (region instanceof PortalRegion) return;

    const next = new NextTiles(this.world, id, sight, this.obstacles);
    const step = next.forLevel(region, wanted) ?? listFinest(region);
    if (!first) this.ask(step, need, urgency);
    if (need === Need.ahead) return;
    // Only indexes, which are small, share the line with a first picture.
    const later = !first ? next.after(step) : first.every(hasArrived) ? step : step.filter(isIndex);
    this.ask(later, Need.next, urgency);
  }

  private ask(tiles: readonly Tile[], need: Need, urgency: number): void {
    for (const tile of tiles) this.cache.need(tile, need, urgency);
  }
}

/** Where a child is lost, the best that the region itself has covers for it. */
function listFinest({ node, look }: StreamedRegion): Tile[] {
  return node.tiles.filter((_tile, level) => node.isUsable(level, look.allowsBakes(node))).slice(0, 1);
}

function hasArrived({ loading, content, isDownloading }: Tile): boolean {
  return (loading ?? content) !== null && !isDownloading;
}

function seesAll(): boolean {
  return true;
}

function isStreamed(region: Region): region is StreamedRegion | PortalRegion {
  return region instanceof StreamedRegion || region instanceof PortalRegion;
}

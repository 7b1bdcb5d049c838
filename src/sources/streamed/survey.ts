import { Occlusion } from '../../core/occlusion/occlusion';
import { Selection } from '../../core/selection';
import type { View } from '../../core/view';
import type { DrawLevel } from '../../render/draw';
import type { Views } from '../../render/views';
import type { Lack } from './lacks';
import { isIndex, listCover, NextTiles } from './next-tiles';
import { Need, type Tile } from './tile';
import type { TileCache } from './tile-cache';
import type { TileNode } from './tile-node';
import { isSupplied, tileAt, type SuppliedRegion, type SupplyState, type TileSupply } from './tile-supply';
import { paintByPatches } from '../../core/occlusion/patch-painter';

/** Triangles that may hide tiles: for the view, and for the guess at where the camera will be. */
const MOST_PAINTED = 32_000;
const MOST_PAINTED_AHEAD = 10_000;

/** Finds the tiles that a view needs, by selecting for it without fades and dropping what is hidden. */
export class Survey {
  /** Surveys so far. */
  count = 0;
  private readonly selection = new Selection<DrawLevel>();
  private readonly occlusion: Occlusion;
  private occludes = false;
  private need: Need = Need.wanted;

  constructor(
    private readonly views: Views,
    private readonly cache: TileCache,
    private readonly state: SupplyState,
  ) {
    this.occlusion = new Occlusion(views.population);
  }

  /** Tells the cache what `source` would draw from `view`. `weight` scales the urgencies. */
  run(source: Selection<DrawLevel>, view: View, need: Need, weight: number): void {
    const { selection, views } = this;
    const { lacks } = this.state;
    const { list } = selection;
    const isMain = source === views.main.selection;
    Object.assign(selection, source, { list, view, memory: view === source.view && isMain ? 'trial' : 'fresh' });
    Object.assign(this, { need, occludes: isMain && views.mayOcclude, count: this.count + 1 });
    lacks.isSurveying = true;
    views.selector.select(selection);
    lacks.isSurveying = false;

    for (const region of list.regions.slice(0, list.length)) if (isSupplied(region)) this.keepCovers(region.supply);
    const mostPainted = need === Need.ahead ? MOST_PAINTED_AHEAD : MOST_PAINTED;
    if (this.occludes) this.occlusion.cull(selection, paintByPatches(views.population.placements, view, mostPainted));
    for (let entry = 0; entry < list.length; entry++) {
      const [region, id, tile] = [list.regions[entry], list.placements[entry], tileAt(list, entry)];
      const lack = isSupplied(region) && lacks.find(region.supply, id);
      if (lack) this.fill(region, id, { ...lack, urgency: weight * lack.urgency });
      else if (tile) this.cache.need(tile, need);
    }
    lacks.clear();
    list.clear();
    list.trim();
  }

  /** Keeps a way back to the root, and asks for what a turn of the camera would need beside it. */
  private keepCovers(supply: TileSupply): void {
    const need = this.need === Need.wanted ? Need.cover : this.need;
    for (let node: TileNode | null = supply.node; node && node.surveyedIn !== this.count; node = node.parent) {
      node.surveyedIn = this.count;
      const { cover, copies, children, record } = node;
      const lightest = node.findLightest(supply.allowsBakes(node));
      // When memory is short, a heavier level that covers may go, and the lightest is loaded in its place.
      const mayGo = need === Need.cover && cover !== lightest && supply.errorScale > 1;
      if (cover) this.cache.need(cover, mayGo ? Need.shown : need);
      if (cover && copies) this.cache.need(copies, need);
      if (node === supply.node) continue;
      // Without all of these, a turn would bring a larger region back to a coarse level.
      const beside = children.flatMap((child) => listCover(child, supply, () => true) ?? []);
      this.ask(lightest ? [lightest, ...beside] : beside, Need.ahead, record.radius);
    }
  }

  /** Asks for a region's first picture or its next step of detail, and lines up the step after. */
  private fill(region: SuppliedRegion, id: number, { wanted, urgency }: Lack): void {
    const { need } = this;
    const { supply } = region;
    const sight = this.state.sight.aim(supply.node, id, this.selection.view);
    const first = supply.node.cover ? null : (listCover(supply.node, supply, sight.sees) ?? []);
    if (first) this.ask(first, need, urgency);
    if (supply.hasOwnFrame) return;

    const next = new NextTiles(this.views, id, sight, this.occludes ? this.occlusion : null);
    const step = next.forLevel(region, wanted) ?? listFinest(supply);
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
function listFinest({ node, allowsBakes }: TileSupply): Tile[] {
  return node.tiles.filter((_tile, level) => node.isUsable(level, allowsBakes(node))).slice(0, 1);
}

function hasArrived({ loading, content, isDownloading }: Tile): boolean {
  return (loading ?? content) !== null && !isDownloading;
}

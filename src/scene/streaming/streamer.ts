import type { LODStreamingStats } from '../../core/store';
import { TileCache } from '../../stream/tile-cache';
import { TileDecoder } from '../../stream/tile-decoder';
import type { Feed } from '../feed';
import type { World } from '../world';
import { budgetBytesOf, roomBytesFor } from './memory-room';
import { Pace } from './pace';
import { Sight } from './sight';
import { Survey } from './survey';
import { TilePlanner } from './tile-planner';
import type { Tileset } from './tileset';
import { Uploads } from './uploads';

/** Left free for batches, which grow between plans, and for tiles that are larger than the index said. */
const SPARE_SHARE = 0.03;

const streamers = new WeakMap<World, Streamer>();

/** What all of a world's tilesets share, tied to its loop. */
export class Streamer implements Feed {
  readonly cache = new TileCache(this);
  readonly decoder: TileDecoder;
  readonly uploads: Uploads;
  readonly sight: Sight;
  readonly survey: Survey;
  readonly planner: TilePlanner;
  /** The textures of bakes, which the world's library counts too. */
  sheetBytes = 0;
  private readonly tilesets = new Set<Tileset>();
  private readonly plans = new Pace(
    () => this.plan(),
    () => this.pending > 0 || this.planner.hasViewChanged,
  );
  private seenSelections = -1;
  /** True when the world cannot be called settled before another plan. */
  private isPlanDue = true;

  private constructor(readonly world: World) {
    this.uploads = new Uploads(world);
    this.sight = new Sight(world.population.placements);
    this.survey = new Survey(world, this.cache, this.sight);
    this.planner = new TilePlanner(world, this.cache, this.survey, this.tilesets);
    this.decoder = new TileDecoder(world.options, () =>
      world.notices.warn(
        'tiles are decoded on the page, as no worker could start. If a content security policy forbids blob: workers, pass createWorker to <LODWorld>.',
      ),
    );
    world.feeds.add(this);
  }

  static join(world: World, tileset: Tileset): Streamer {
    const streamer = streamers.get(world) ?? streamers.set(world, new Streamer(world)).get(world)!;
    streamer.tilesets.add(tileset);
    return streamer;
  }

  get pending(): number {
    const tables = [...this.tilesets].filter(({ partTable }) => !partTable).length;
    return (this.cache.pending || Number(this.isPlanDue)) + tables;
  }

  get bytes(): number {
    return this.cache.holdings.bytes - this.sheetBytes;
  }

  get errorScale(): number {
    return this.planner.errorScale;
  }

  leave(tileset: Tileset): void {
    this.tilesets.delete(tileset);
    if (this.tilesets.size > 0) return this.planner.reconsider();
    this.plans.cancel();
    this.decoder.dispose();
    this.uploads.dispose();
    this.world.feeds.delete(this);
    streamers.delete(this.world);
  }

  afterFrame(): void {
    const { world, planner, plans } = this;
    if (world.views.selections === this.seenSelections) return;
    this.seenSelections = world.views.selections;
    // What frames lack may all be hidden, so a settled world stays so until a plan finds otherwise.
    if (!world.store.getState().settled) this.isPlanDue ||= planner.mayHaveNews;
    else if ((this.isPlanDue || planner.mayHaveNews) && plans.hasCredit) return plans.runNow();
    plans.runSoon();
  }

  onLoadStep(): void {
    this.planner.keepShown();
    this.cache.startLoads();
    this.plans.runSoon();
  }

  onPictureChange(): void {
    this.isPlanDue = true;
    this.world.population.version++;
    this.world.requestFrame();
  }

  count(stats: LODStreamingStats): void {
    const { holdings, loadingCount, failed, isFull } = this.cache;
    stats.tiles += holdings.tiles.size - loadingCount;
    stats.loading += loadingCount;
    stats.failed += failed.size;
    stats.cacheBytes += holdings.bytes;
    stats.budgetBytes = budgetBytesOf(this.world);
    for (const { server } of this.tilesets) stats.downloadedBytes += server.downloadedBytes;
    stats.isMemoryLimited ||= isFull || this.errorScale > 1;
  }

  private plan(): void {
    const { world, cache, errorScale } = this;
    if (!world.loop.camera) return;
    const roomBytes = roomBytesFor(this, world) + this.sheetBytes;
    cache.limitBytes = Math.max(0, roomBytes * (1 - SPARE_SHARE));
    this.isPlanDue = !this.planner.plan();
    if (this.errorScale !== errorScale) this.onPictureChange();
    if (this.errorScale > 1)
      world.notices.inform('the view needs more tiles than budget.memoryMB holds, and is drawn coarser.');
    for (const tileset of this.tilesets) tileset.sweep();
    if (this.isPlanDue) this.plans.runSoon();
    world.afterFrame.request();
  }
}

import { Matrix4 } from 'three';
import type { LODStreamingStats } from '../../core/store';
import { MemoryScale } from '../../stream/memory-scale';
import { Need } from '../../stream/tile';
import { TileCache } from '../../stream/tile-cache';
import { TileDecoder } from '../../stream/tile-decoder';
import type { Feed } from '../feed';
import type { World } from '../world';
import { Heading } from './heading';
import { Sight } from './sight';
import { StreamedLevel } from './streamed-level';
import { Survey } from './survey';
import type { Tileset } from './tileset';
import { Uploads } from './uploads';

/** Plans take at most this share of the time, and come no oftener than this. */
const PLANNING_SHARE = 0.15;
const LEAST_MS_BETWEEN_PLANS = 20;
/** Left free for batches, which grow between plans, and for tiles that are larger than the index said. */
const SPARE_SHARE = 0.03;
/** Shadows and mirrors wait for the main view. */
const OTHER_VIEW_WEIGHT = 0.1;

const streamers = new WeakMap<World, Streamer>();

/** Keeps the tiles that a world's views need in memory, for all its tilesets. */
export class Streamer implements Feed {
  readonly cache = new TileCache(this);
  readonly decoder: TileDecoder;
  readonly uploads: Uploads;
  readonly sight: Sight;
  readonly survey: Survey;
  errorScale = 1;
  /** The textures of bakes, which the world's library counts too. */
  sheetBytes = 0;
  private readonly tilesets = new Set<Tileset>();
  private readonly scale = new MemoryScale();
  private readonly heading = new Heading();
  private readonly plannedView = new Matrix4();
  private plannedBudget = 0;
  private seenSelections = -1;
  /** True when the world cannot be called settled before another plan. */
  private isPlanDue = true;
  private nextPlanAtMs = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  private constructor(readonly world: World) {
    this.uploads = new Uploads(world);
    this.sight = new Sight(world.population.placements);
    this.survey = new Survey(world, this.cache, this.sight);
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

  leave(tileset: Tileset): void {
    this.tilesets.delete(tileset);
    if (this.tilesets.size > 0) return this.reconsider();
    clearTimeout(this.timer);
    this.decoder.dispose();
    this.uploads.dispose();
    this.world.feeds.delete(this);
    streamers.delete(this.world);
  }

  /** Call when something other than the camera has changed what is wanted. */
  reconsider(): void {
    this.scale.reconsider();
  }

  afterFrame(): void {
    const { world, survey } = this;
    if (world.views.selections === this.seenSelections) return;
    this.seenSelections = world.views.selections;
    this.isPlanDue ||= survey.hasSeenLack || this.errorScale > 1 || world.feeds.budgetBytes !== this.plannedBudget;
    // A world that is settled must not seem unsettled only because a plan is waiting for its turn.
    if (this.isPlanDue && world.store.getState().settled) this.plan();
    else this.planSoon();
  }

  onLoadEnd(): void {
    this.keepShown();
    this.cache.startLoads();
    this.planSoon();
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
    for (const { server } of this.tilesets) stats.downloadedBytes += server.downloadedBytes;
    stats.isMemoryLimited ||= isFull || this.errorScale > 1;
  }

  private planSoon(): void {
    this.timer ??= setTimeout(() => {
      this.plan();
      this.world.afterFrame.request();
    }, this.nextPlanAtMs - performance.now());
  }

  private plan(): void {
    const { world, cache, heading } = this;
    const { selection } = world.views.main;
    const startMs = performance.now();
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!world.camera) return;
    const roomBytes = world.feeds.roomFor(this) + this.sheetBytes;
    cache.limitBytes = Math.max(0, roomBytes * (1 - SPARE_SHARE));
    if (!world.views.isFrozen) heading.follow(world.camera, world.workshop.clock.now, selection.view);
    cache.isHurried = heading.isMoving;

    this.isPlanDue = !this.fitView();
    if (heading.isMoving) this.survey.run(selection, heading.view, Need.ahead, 1e-3);
    this.keepShown();
    if (!this.isPlanDue) cache.endPlan();
    this.isPlanDue ||= cache.pending === 0 && this.scale.mayLower(cache.wantedBytes, cache.limitBytes);
    this.survey.hasSeenLack = false;
    this.sweep();
    this.nextPlanAtMs = startMs + Math.max(LEAST_MS_BETWEEN_PLANS, (performance.now() - startMs) / PLANNING_SHARE);
    if (this.isPlanDue) this.planSoon();
  }

  /** Surveys at the least error whose tiles fit in memory. False when finding that will take another plan. */
  private fitView(): boolean {
    const { world, cache, scale, errorScale } = this;
    const { viewProjection } = world.views.main.selection.view;
    const { budgetBytes } = world.feeds;
    const hasChanged = !viewProjection.equals(this.plannedView) || budgetBytes !== this.plannedBudget;
    if (hasChanged) scale.reconsider();
    this.plannedView.copy(viewProjection);
    this.plannedBudget = budgetBytes;
    const { wantedBytes, limitBytes } = cache;
    if ((hasChanged || cache.pending === 0) && scale.mayLower(wantedBytes, limitBytes))
      scale.lower(wantedBytes, limitBytes);

    let fits = false;
    for (let attempt = 0; attempt < 2 && !fits; attempt++) {
      this.errorScale = scale.value;
      this.surveyViews();
      fits = !scale.raise(cache.wantedBytes, limitBytes);
    }
    if (this.errorScale !== errorScale) this.onPictureChange();
    if (this.errorScale > 1)
      world.notices.inform('the view needs more tiles than budget.memoryMB holds, and is drawn coarser.');
    return fits;
  }

  private surveyViews(): void {
    const { passes, main } = this.world.views;
    this.cache.beginPlan();
    for (const { root, users } of this.tilesets)
      if (root.cover && users.size > 0) this.cache.need(root.cover, Need.cover);
    for (const { selection } of passes.list()) {
      this.survey.run(selection, selection.view, Need.wanted, selection === main.selection ? 1 : OTHER_VIEW_WEIGHT);
    }
  }

  private keepShown(): void {
    for (const { list } of this.world.views.passes.list()) {
      for (let entry = 0; entry < list.length; entry++) {
        const level = list.levels[entry];
        if (level instanceof StreamedLevel && level.tile.content) this.cache.need(level.tile, Need.shown);
      }
    }
  }

  private sweep(): void {
    for (const { users, looks } of this.tilesets) {
      for (const user of users) user.sweep();
      looks.sweep();
    }
  }
}

import type { Clock } from '../../core/clock';
import type { Notices } from '../../core/notices';
import type { LODStreamingStats } from '../../core/store';
import type { Views } from '../../render/views';
import type { Feed, Feeds } from '../feeds';
import { Pace } from './pace';
import { TileCache } from './tile-cache';
import type { TileDecoder } from './tile-decoder';
import { TilePlanner } from './tile-planner';
import type { Uploads } from './uploads';

/** Left free for batches, which grow between plans, and for tiles that are larger than the index said. */
const SPARE_SHARE = 0.03;

/** What a streamer needs of each of its tilesets. */
export interface Streamed {
  readonly isOpening: boolean;
  readonly downloadedBytes: number;
  /** Tells the cache of what it needs whatever the views are. */
  ask(): void;
  sweep(): void;
}

/** How a streamer tells its world of news. */
export interface StreamListener {
  readonly notices: Notices;
  /** The picture would differ. */
  redraw(): void;
  /** The figures would differ. */
  requestReport(): void;
}

/** What all of a world's tilesets share, tied to its loop. It lasts until the last has left. */
export class Streamer implements Feed {
  readonly cache = new TileCache(this);
  readonly planner: TilePlanner;
  readonly tilesets = new Set<Streamed>();
  private readonly plans = new Pace(
    () => this.plan(),
    () => this.pending > 0 || this.planner.hasViewChanged,
  );
  private seenSelections = -1;
  /** True when the world cannot be called settled before another plan. */
  private isPlanDue = true;

  constructor(
    private readonly views: Views,
    private readonly clock: Clock,
    readonly feeds: Feeds,
    readonly decoder: TileDecoder,
    readonly uploads: Uploads,
    private readonly listener: StreamListener,
  ) {
    this.planner = new TilePlanner(views, this.cache, () => this.tilesets.forEach((tileset) => tileset.ask()));
    feeds.add(this);
  }

  get pending(): number {
    const opening = [...this.tilesets].filter(({ isOpening }) => isOpening).length;
    return (this.cache.pending || Number(this.isPlanDue)) + opening;
  }

  get bytes(): number {
    return this.cache.holdings.bytes;
  }

  get errorScale(): number {
    return this.planner.errorScale;
  }

  leave(tileset: Streamed): void {
    this.tilesets.delete(tileset);
    if (this.tilesets.size > 0) return this.planner.reconsider();
    this.plans.cancel();
    this.decoder.dispose();
    this.uploads.dispose();
    this.feeds.delete(this);
  }

  afterFrame(isSettled: boolean): void {
    const { views, plans } = this;
    if (views.selections === this.seenSelections) return;
    this.seenSelections = views.selections;
    const mayHaveNews = this.isPlanDue || this.planner.mayHaveNews(this.feeds.budgetBytes);
    // What frames lack may all be hidden, so a settled world stays so until a plan finds otherwise.
    if (!isSettled) this.isPlanDue = mayHaveNews;
    else if (mayHaveNews && plans.hasCredit) return plans.runNow();
    plans.runSoon();
  }

  onLoadStep(): void {
    this.planner.keepShown();
    this.cache.startLoads();
    this.plans.runSoon();
  }

  onPictureChange(): void {
    this.isPlanDue = true;
    this.listener.redraw();
  }

  count(stats: LODStreamingStats): void {
    const { holdings, loadingCount, failed, isFull } = this.cache;
    stats.tiles += holdings.tiles.size - loadingCount;
    stats.loading += loadingCount;
    stats.failed += failed.size;
    stats.cacheBytes += holdings.bytes;
    for (const { downloadedBytes } of this.tilesets) stats.downloadedBytes += downloadedBytes;
    stats.isMemoryLimited ||= isFull || this.errorScale > 1;
  }

  private plan(): void {
    const { feeds, cache, listener, errorScale } = this;
    if (!this.views.camera) return;
    cache.limitBytes = Math.max(0, feeds.roomBytesFor(this) * (1 - SPARE_SHARE));
    this.isPlanDue = !this.planner.plan(feeds.budgetBytes, this.clock.now);
    if (this.errorScale !== errorScale) this.onPictureChange();
    if (this.errorScale > 1)
      listener.notices.inform('the view needs more tiles than budget.memoryMB holds, and is drawn coarser.');
    for (const tileset of this.tilesets) tileset.sweep();
    if (this.isPlanDue) this.plans.runSoon();
    listener.requestReport();
  }
}

import { DownloadError } from '../files/answer';
import { Holdings } from './holdings';
import { Need, type Tile, type Weight } from './tile';

const MOST_LOADS = 12;
/** Enough to keep the line busy between one step of detail and the next. */
const MOST_DOWNLOADS_NEXT = 6;
/** What is only fetched ahead leaves most connections free. */
const MOST_LOADS_AHEAD = 3;
/** A tile that ran out of retries is given up for this long. */
const REST_MS = 15_000;

/** Loads what a plan needs, the most urgent first, within a number of bytes. The least recently needed goes first. */
export class TileCache {
  limitBytes = Infinity;
  /** True when a wanted tile does not fit. */
  isFull = false;
  /** While this is true, what lies ahead does not wait for what is wanted to arrive. */
  isHurried = false;
  readonly holdings = new Holdings();
  readonly failed = new Map<Tile, ReturnType<typeof setTimeout> | undefined>();
  /** True when the plan found all that it wants in memory. Otherwise the next one may want more. */
  private wasComplete = false;
  private plan = 0;
  private needed: Tile[] = [];
  private queue: Tile[] = [];
  private readonly loading = new Set<Tile>();

  /**
   * `onLoadStep` is told when a download or a load has ended, and `onPictureChange` when a tile that the view waits for,
   * or shows, has come or gone.
   */
  constructor(private readonly listener: { onLoadStep(): void; onPictureChange(): void }) {}

  /** Wanted tiles that are on their way, or will be. */
  get pending(): number {
    const isAwaited = (tile: Tile): boolean => this.needOf(tile) >= Need.wanted && !tile.content && !tile.hasFailed;
    return (this.isFull ? [...this.loading] : this.queue).filter(isAwaited).length;
  }

  get loadingCount(): number {
    return this.loading.size;
  }

  /** What the plan's view would hold once all has arrived. */
  get wantedBytes(): number {
    const weights = new Set<Weight>();
    for (const tile of this.needed)
      if (tile.need >= Need.wanted) for (const weight of tile.weights) weights.add(weight);
    return [...weights].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  beginPlan(): void {
    this.plan++;
    this.needed = [];
  }

  /** Keeps a tile, or asks for it. */
  need(tile: Tile, need: Need, urgency = 0): void {
    if (tile.hasFailed) return;
    if (tile.neededIn !== this.plan) {
      tile.neededIn = this.plan;
      tile.need = Need.none;
      tile.urgency = 0;
      this.needed.push(tile);
    }
    // An urgency counts only among tiles that are wanted, or among those that are not.
    if (need >= Need.wanted && tile.need < Need.wanted) tile.urgency = 0;
    if (need >= Need.wanted || tile.need < Need.wanted) tile.urgency = Math.max(tile.urgency, urgency);
    if (need > tile.need) tile.need = need;
  }

  /** Cancels what the plan has no need of, and starts on the rest. */
  endPlan(): void {
    for (const tile of this.loading) if (this.needOf(tile) === Need.none) this.free(tile);
    const rank = ({ need }: Tile): number => Math.min(need, Need.wanted);
    this.queue = this.needed
      .filter(({ content }) => !content)
      .sort((a, b) => rank(b) - rank(a) || b.urgency - a.urgency);
    this.wasComplete = this.pending === 0;
    this.startLoads();
  }

  startLoads(): void {
    this.isFull = false;
    this.makeRoom([], Need.cover);
    for (const tile of this.queue) {
      const need = this.needOf(tile);
      if (tile.content || tile.loading || tile.hasFailed || need === Need.none) continue;
      const isWanted = need >= Need.wanted;
      if (!this.mayStart(need)) return;
      // What is on screen goes only when no arrival could free it.
      const spared = !isWanted ? Need.ahead : this.pendingLoads > 0 ? Need.shown : Need.wanted;
      // Over the budget is better than a blank, where even the coarsest level does not fit.
      const fits = this.makeRoom(tile.weights, spared) || (isWanted && this.holdings.tiles.size === 0);
      this.isFull = !fits && spared === Need.wanted;
      if (!fits) return;
      void this.load(tile);
    }
  }

  /** Also cancels its load. */
  free(tile: Tile): void {
    tile.loading?.abort();
    this.loading.delete(tile);
    clearTimeout(this.failed.get(tile));
    this.failed.delete(tile);
    this.holdings.remove(tile);
    const { content } = tile;
    tile.content = tile.loading = null;
    tile.isDownloading = false;
    content?.dispose();
    if (content && this.needOf(tile) >= Need.shown) this.listener.onPictureChange();
  }

  private mayStart(need: Need): boolean {
    const { loading } = this;
    if (need === Need.ahead) return (this.isHurried || this.wasComplete) && loading.size < MOST_LOADS_AHEAD;
    const downloads = [...loading].filter(({ isDownloading }) => isDownloading).length;
    return loading.size < MOST_LOADS && (need >= Need.wanted || downloads < MOST_DOWNLOADS_NEXT);
  }

  private get pendingLoads(): number {
    return [...this.loading].filter((tile) => this.needOf(tile) >= Need.wanted).length;
  }

  private needOf(tile: Tile): Need {
    return tile.neededIn === this.plan ? tile.need : Need.none;
  }

  /** Frees tiles with less need than `spared` until `weights` fit, and tells whether they do. */
  private makeRoom(weights: readonly Weight[], spared: Need): boolean {
    const fits = (): boolean => this.holdings.bytesWith(weights) <= this.limitBytes;
    if (fits()) return true;
    const candidates = [...this.holdings.tiles]
      .filter((tile) => this.needOf(tile) < spared && tile.weights.length > 0)
      .sort((a, b) => this.needOf(a) - this.needOf(b) || a.neededIn - b.neededIn || a.urgency - b.urgency);
    return candidates.some((tile) => (this.free(tile), fits()));
  }

  private async load(tile: Tile): Promise<void> {
    const { signal } = (tile.loading = new AbortController());
    this.loading.add(tile);
    this.holdings.add(tile);
    tile.isDownloading = true;
    const onDownload = (): void => {
      if (signal.aborted) return;
      tile.isDownloading = false;
      this.listener.onLoadStep();
    };
    try {
      const content = await tile.source.load({ signal, onDownload });
      if (signal.aborted) return content.dispose();
      this.holdings.remove(tile);
      Object.assign(tile, { content, weights: content.weights, loading: null, isDownloading: false });
      this.holdings.add(tile);
      this.loading.delete(tile);
    } catch (error) {
      if (signal.aborted) return;
      this.fail(tile, error as Error);
    }
    // One that was asked for ahead of its turn may arrive before the cover that the last selection waits for.
    if (this.needOf(tile) >= Need.next) this.listener.onPictureChange();
    this.listener.onLoadStep();
  }

  private fail(tile: Tile, error: Error): void {
    this.free(tile);
    if (!tile.wasReported) tile.source.report(error);
    tile.hasFailed = tile.wasReported = true;
    const forgive = (): void => {
      tile.hasFailed = false;
      this.failed.delete(tile);
      this.listener.onPictureChange();
    };
    const mayPass = error.cause instanceof DownloadError && (error.cause.mayPass || error.cause.isRefusal);
    this.failed.set(tile, mayPass ? setTimeout(forgive, REST_MS) : undefined);
  }
}

import type { LODStats } from '../core/store';
import { countDraws } from './count-draws';
import type { World } from './world';

const PUBLISH_EVERY_MS = 250;

/** Tells the store, and so the app, how the world is doing: a few times a second, and on settling. */
export class Reporter {
  private publishedAt = -Infinity;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private seenSelections = -1;
  private pending = 0;
  private total = 0;

  constructor(private readonly world: World) {}

  /** Not during a render: the store's subscribers run at once. */
  report(): void {
    const { pendingWork, isSettled, views, store, options } = this.world;
    const hasNews = views.selections !== this.seenSelections || pendingWork !== this.pending;
    this.total += Math.max(0, pendingWork - this.pending);
    this.pending = pendingWork;
    this.seenSelections = views.selections;
    if (isSettled === store.getState().settled) return hasNews ? this.publishSoon() : undefined;
    this.publish(isSettled);
    if (!isSettled) return;
    this.total = 0;
    options.onSettled?.();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private publishSoon(): void {
    const waitMs = this.publishedAt + PUBLISH_EVERY_MS - performance.now();
    if (waitMs <= 0) this.publish();
    else this.timer ??= setTimeout(() => this.publish(), waitMs);
  }

  private publish(settled = this.world.store.getState().settled): void {
    this.dispose();
    this.publishedAt = performance.now();
    this.world.store.setState({ settled, stats: this.measure() });
  }

  private countDraws(): number {
    const { views, handles, overrides, skinned } = this.world;
    const { list, selection, batches } = views.main;
    // As three found them: hidden, ghosted and faded.
    overrides.apply(false);
    const draws = countDraws([...(batches?.meshes ?? []), ...handles.listLoose(false)], selection.view);
    overrides.restore();
    return draws + (skinned?.loaded?.countDraws(list) ?? 0);
  }

  private measure(): LODStats {
    const { views, population, feeds, ownBytes } = this.world;
    const { list, selection } = views.main;
    return {
      triangles: list.triangles,
      sourceTriangles: list.sourceTriangles,
      draws: this.countDraws(),
      objects: population.placements.count,
      objectsInFrustum: list.objectsInFrustum,
      objectsDrawn: list.objectsDrawn,
      objectsByLevel: list.objectsByLevel.slice(0, list.objectsByLevel.findLastIndex(Boolean) + 1),
      fades: list.fades,
      effectivePixelError: selection.pixelError * selection.errorScale * feeds.errorScale,
      excessTriangles: views.budget.excess,
      memoryBytes: ownBytes + feeds.bytes,
      streaming: feeds.measure(),
      progress: { done: this.total - this.pending, total: this.total },
    };
  }
}

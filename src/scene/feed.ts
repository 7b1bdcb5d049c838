import type { LODStreamingStats } from '../core/store';
import type { Frame } from './loop';

/** Something that streams into a world, and shares its loop, its memory budget and its figures. */
export interface Feed {
  /** Loads that the last frame's view is waiting for. */
  readonly pending: number;
  /** Its memory, less what the world counts by itself. */
  readonly bytes: number;
  /** The factor by which it has raised the pixel error to fit in memory. */
  readonly errorScale: number;
  beforeFrame?(frame: Frame): void;
  /** Also called between frames, whenever the world has news. */
  afterFrame?(): void;
  /** Adds its figures to those of the others. */
  count(stats: LODStreamingStats): void;
}

export class Feeds extends Set<Feed> {
  get pending(): number {
    let pending = 0;
    if (this.size > 0) for (const feed of this) pending += feed.pending;
    return pending;
  }

  get bytes(): number {
    return [...this].reduce((sum, feed) => sum + feed.bytes, 0);
  }

  get errorScale(): number {
    return Math.max(1, ...[...this].map((feed) => feed.errorScale));
  }

  /** Null when nothing streams. */
  measure(): LODStreamingStats | null {
    if (this.size === 0) return null;
    const counts = { tiles: 0, loading: 0, failed: 0, cacheBytes: 0, downloadedBytes: 0 };
    const stats = { ...counts, budgetBytes: 0, isMemoryLimited: false };
    for (const feed of this) feed.count(stats);
    return stats;
  }
}

import type { Camera } from 'three';
import type { LODStore, LODStreamingStats } from '../core/store';
import { BYTES_PER_MB, deviceBudgetBytes } from '../render/device-memory';

/** Something that streams into a world, and shares its loop, its memory budget and its figures. */
export interface Feed {
  /** Loads that the last frame's view is waiting for. */
  readonly pending: number;
  readonly bytes: number;
  /** The factor by which it has raised the pixel error to fit in memory. */
  readonly errorScale: number;
  beforeFrame?(camera: Camera, size: { width: number; height: number }): void;
  /** Also called between frames, whenever the world has news. */
  afterFrame?(isSettled: boolean): void;
  /** Adds its figures to those of the others. */
  count(stats: LODStreamingStats): void;
}

/** A world's feeds, and the memory that they share. */
export class Feeds extends Set<Feed> {
  /** `countOtherBytes` gives what the world holds beside them. */
  constructor(
    private readonly store: LODStore,
    private readonly countOtherBytes: () => number,
  ) {
    super();
  }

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

  /** `budget.memoryMB` in bytes, or the device's default. */
  get budgetBytes(): number {
    const { memoryMB } = this.store.getState().budget;
    return memoryMB === undefined ? deviceBudgetBytes() : memoryMB * BYTES_PER_MB;
  }

  /** What `feed.bytes` may grow to: all that the others leave, and at least an equal share. */
  roomBytesFor(feed: Feed): number {
    const roomBytes = this.budgetBytes - this.countOtherBytes();
    return Math.max(roomBytes - (this.bytes - feed.bytes), Math.min(roomBytes, roomBytes / this.size));
  }

  /** Null when nothing streams. */
  measure(): LODStreamingStats | null {
    if (this.size === 0) return null;
    const counts = { tiles: 0, loading: 0, failed: 0, cacheBytes: 0, downloadedBytes: 0 };
    const stats = { ...counts, budgetBytes: this.budgetBytes, isMemoryLimited: false };
    for (const feed of this) feed.count(stats);
    return stats;
  }
}

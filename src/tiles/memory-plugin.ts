import { DEFAULT_LRU_CACHE, LRUCache, type Tile } from '3d-tiles-renderer/core';
import type { TilesRenderer } from '3d-tiles-renderer/three';
import type { Object3D } from 'three';

/** The library frees unused tiles down to this share of the room. */
const KEPT_SHARE = 0.75;

/** What the library has at run time and its types leave out. */
type Cache = LRUCache & { cachedBytes: number; itemList: Tile[] };
type Weigher = { calculateBytesUsed(tile: Tile, scene: Object3D): number };
type Order = (a: Tile, b: Tile) => number;

/** Holds the library's cache to a number of bytes. By itself it admits a tile of any size until it is over. */
export class MemoryPlugin {
  readonly name = 'r3f-lod:memory';
  /** Its own, as the default one is shared with every other renderer on the page. */
  private readonly cache = new LRUCache() as Cache;
  private tiles!: Weigher;
  private roomBytes = Infinity;
  private largestTileBytes = 0;

  get bytes(): number {
    return this.cache.cachedBytes;
  }

  init(tiles: TilesRenderer): void {
    this.tiles = tiles as unknown as Weigher;
    this.cache.unloadPriorityCallback = DEFAULT_LRU_CACHE.unloadPriorityCallback;
    tiles.lruCache = this.cache;
  }

  /** The library asks this just before it decides whether a tile that has arrived may stay. */
  calculateBytesUsed(tile: Tile, scene: Object3D | null): number {
    if (scene) this.largestTileBytes = Math.max(this.largestTileBytes, this.tiles.calculateBytesUsed(tile, scene));
    this.setLimits();
    return 0;
  }

  /** The library frees no tile that is in use, so when the room shrinks, the deepest are taken from it. */
  fit(roomBytes: number): void {
    const { cache } = this;
    this.roomBytes = roomBytes;
    this.setLimits();
    if (this.bytes <= roomBytes) return;
    const tiles = cache.itemList.filter((tile) => cache.getMemoryUsage(tile) > 0);
    tiles.sort(cache.unloadPriorityCallback as Order);
    // Over the budget is better than a blank.
    while (this.bytes > roomBytes && tiles.length > 1) cache.remove(tiles.pop());
  }

  /** It counts as full while the largest tile so far would not fit, unless it is empty. */
  private setLimits(): void {
    this.cache.maxBytesSize = Math.max(1, this.roomBytes - this.largestTileBytes);
    this.cache.minBytesSize = KEPT_SHARE * this.cache.maxBytesSize;
  }
}

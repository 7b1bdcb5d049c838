import { createStore, type StoreApi } from 'zustand/vanilla';
import { DEFAULT_SETTINGS, mergeSettings, type LODSettings } from './settings';

export interface LODStreamingStats {
  /** Tiles in memory, then those on their way, then those that have failed. */
  tiles: number;
  loading: number;
  failed: number;
  /** Of those in memory and on their way, decoded. */
  cacheBytes: number;
  /** `budget.memoryMB`, or the device's default, in bytes. */
  budgetBytes: number;
  /** Of the tiles and indexes of the tilesets that are shown. */
  downloadedBytes: number;
  /** True while the view is coarser than `pixelError` asks, as more would not fit. */
  isMemoryLimited: boolean;
}

export interface LODStats {
  /** What the kit drew for the main camera in the last frame. */
  triangles: number;
  /** What the same view would have taken at full detail. */
  sourceTriangles: number;
  /** GL draw calls for the main camera, with those for what the world's models leave to three. */
  draws: number;
  /** Copies of models in the world, then those of them in the frustum, then those drawn. */
  objects: number;
  objectsInFrustum: number;
  objectsDrawn: number;
  /** How many of the drawn objects are at each level, finest first. */
  objectsByLevel: number[];
  /** Switches that are fading now. */
  fades: number;
  /** `pixelError` as raised by the budgets, in CSS pixels. */
  effectivePixelError: number;
  /** Triangles by which even the coarsest levels exceed `budget.triangles`. */
  excessTriangles: number;
  /** Bytes of the kit's own geometry, tiles, bakes and batches. */
  memoryBytes: number;
  /** Null when nothing streams. */
  streaming: LODStreamingStats | null;
  /** Loads and builds since the world was last settled. */
  progress: { done: number; total: number };
}

export interface LODState extends LODSettings {
  /** The active camera's vertical field of view in degrees; null when it is orthographic. */
  fov: number | null;
  /** Published a few times a second, and on settling. */
  stats: LODStats;
  /** True when the last frame is final: nothing is left to build, load or fade, and no change waits to be drawn. */
  settled: boolean;
  /** Resolves once `settled` is true of the scene and the camera as they are now. */
  whenSettled(): Promise<void>;
  /** Validates and merges. A key that is `undefined` goes back to its default. */
  configure(settings: Partial<LODSettings>): void;
  /** Sets the active perspective camera's vertical field of view. */
  setFov(degrees: number): void;
}

export type LODStore = StoreApi<LODState>;

/** @internal For each store that has a world: has that look for changes by ref, which only a frame would find. */
export const changeFinders = new WeakMap<LODStore, () => void>();

/** Makes a store to pass to `<LODWorld store>`, so that code outside the canvas can reach the state. */
export function createLODStore(settings: Partial<LODSettings> = {}): LODStore {
  return createStore<LODState>((set, get, store) => ({
    ...DEFAULT_SETTINGS,
    ...mergeSettings(DEFAULT_SETTINGS, settings),
    fov: null,
    stats: {
      triangles: 0,
      sourceTriangles: 0,
      draws: 0,
      objects: 0,
      objectsInFrustum: 0,
      objectsDrawn: 0,
      objectsByLevel: [],
      fades: 0,
      effectivePixelError: settings.pixelError ?? DEFAULT_SETTINGS.pixelError,
      excessTriangles: 0,
      memoryBytes: 0,
      streaming: null,
      progress: { done: 0, total: 0 },
    },
    settled: false,
    whenSettled: () =>
      new Promise((resolve) => {
        changeFinders.get(store)?.();
        if (get().settled) return resolve();
        const unsubscribe = store.subscribe(({ settled }) => {
          if (!settled) return;
          unsubscribe();
          resolve();
        });
      }),
    configure: (changes) => set(mergeSettings(get(), changes)),
    setFov: (degrees) => {
      if (!(degrees > 0 && degrees < 180)) {
        throw new RangeError(`r3f-lod: setFov takes degrees between 0 and 180, not ${degrees}.`);
      }
      set({ fov: degrees });
    },
  }));
}

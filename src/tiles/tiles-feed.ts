import { ImplicitTilingPlugin } from '3d-tiles-renderer/core/plugins';
import { TilesRenderer } from '3d-tiles-renderer/three';
import { GLTFExtensionsPlugin, ReorientationPlugin, TilesFadePlugin } from '3d-tiles-renderer/three/plugins';
import { Box3, Sphere, type Camera, type Object3D } from 'three';
import type { LODStreamingStats } from '../core/store';
import { isBuiltTileset } from '../formats/tileset/read-index';
import type { Feed } from '../sources/feeds';
import type { World } from '../world/world';
import { TileError } from '../sources/streamed/tile-server';
import { ContentsPlugin } from './contents-plugin';
import { FilesPlugin } from './files-plugin';
import { MemoryPlugin } from './memory-plugin';
import { NestingPlugin } from './nesting-plugin';

export interface TilesOptions {
  /** This tileset's own, in place of the world's. */
  pixelError?: number;
  /** Called with each new renderer before it loads anything, to register plugins. */
  extendTiles?: (tiles: TilesRenderer) => void;
  /** Called when the root has been read. `bounds` are in the component's own space. */
  onLoad?: (tileset: { bounds: Box3; tiles: TilesRenderer }) => void;
  /** Without it, failures go to the world's `onError`, or else to the console. */
  onError?: (error: Error) => void;
  castShadow?: boolean;
  receiveShadow?: boolean;
}

/** Most tilesets state errors that are meant to be shown at up to 16 px. The command's are measured, and are not. */
const USUAL_ERROR_TARGET_PX = 16;

/** What the library has at run time and its types leave out. */
type Figures = Record<'queued' | 'downloading' | 'parsing' | 'loaded' | 'failed' | 'refused', number>;
type FadePlugin = TilesFadePlugin & { fadeDuration: number; fadingTiles: number };

/** One `TilesRenderer`, driven by a world. */
export class TilesFeed implements Feed {
  readonly tiles: TilesRenderer & { stats: Figures };
  readonly errorScale = 1;
  private readonly files: FilesPlugin;
  private readonly memory = new MemoryPlugin();
  private readonly fades = new TilesFadePlugin() as FadePlugin;
  private camera: Camera | null = null;
  private isRootDue = true;
  private isUpdateDue = false;
  private shadows = '';

  /** `options` is read at each use. `reopen` is called when the tileset has been built again, and must dispose of this. */
  constructor(
    src: string,
    private readonly world: World,
    private readonly options: TilesOptions,
    reopen: () => void,
  ) {
    const url = new URL(src, document.baseURI).href;
    const tiles = (this.tiles = new TilesRenderer(url) as TilesFeed['tiles']);
    this.files = new FilesPlugin(url, world, (error) => world.report(error, options.onError), reopen);
    const gltf = new GLTFExtensionsPlugin({ autoDispose: false });
    const contents = new ContentsPlugin(world.notices);
    const plugins = [
      this.memory,
      gltf,
      new ImplicitTilingPlugin(),
      contents,
      new NestingPlugin(),
      this.fades,
      this.files,
    ];
    for (const plugin of plugins) tiles.registerPlugin(plugin);
    tiles.addEventListener('load-root-tileset', () => this.placeRoot());
    tiles.addEventListener('load-model', ({ scene }) => this.followShadows(scene));
    tiles.addEventListener('load-error', ({ tile, url, error }) => this.fail(String(url), error, !tile));
    for (const name of ['needs-update', 'needs-render', 'dispose-model'])
      tiles.addEventListener(name, () => this.requestUpdate());
    options.extendTiles?.(tiles);
    world.feeds.add(this);
    world.requestFrame();
  }

  get pending(): number {
    const isBusy = this.isRootDue || this.isUpdateDue || this.fades.fadingTiles > 0;
    return this.loading || Number(isBusy);
  }

  get bytes(): number {
    return this.memory.bytes;
  }

  beforeFrame(camera: Camera, size: { width: number; height: number }): void {
    const { tiles, world, options } = this;
    const { pixelError, fadeDuration } = world.store.getState();
    if (camera !== this.camera && this.camera) tiles.deleteCamera(this.camera);
    tiles.setCamera((this.camera = camera));
    tiles.setResolution(camera, size.width, size.height);
    const convention = isBuiltTileset(tiles.rootTileset) ? 1 : USUAL_ERROR_TARGET_PX;
    tiles.errorTarget = (options.pixelError ?? pixelError) * world.views.main.selection.errorScale * convention;
    // The library divides by it.
    this.fades.fadeDuration = Math.max(1000 * fadeDuration, Number.EPSILON);
    this.memory.fit(world.feeds.roomBytesFor(this));
    if (this.shadows !== (this.shadows = `${options.castShadow} ${options.receiveShadow}`)) {
      tiles.forEachLoadedModel((scene) => this.followShadows(scene));
    }
    camera.updateWorldMatrix(true, false);
    tiles.group.updateWorldMatrix(true, false);
    this.isUpdateDue = false;
    tiles.update();
    // The library tells of an arrival a frame late.
    this.isUpdateDue ||= this.loading > 0;
    if (tiles.processNodeQueue.running) this.requestUpdate();
  }

  count(stats: LODStreamingStats): void {
    const { loaded, failed, refused } = this.tiles.stats;
    stats.tiles += loaded;
    stats.loading += this.loading;
    stats.failed += failed;
    stats.cacheBytes += this.bytes;
    stats.downloadedBytes += this.files.server.downloadedBytes;
    stats.isMemoryLimited ||= refused > 0;
  }

  dispose(): void {
    this.world.feeds.delete(this);
    this.tiles.dispose();
    this.tiles.group.removeFromParent();
    this.world.requestFrame();
  }

  private get loading(): number {
    const { queued, downloading, parsing } = this.tiles.stats;
    return queued + downloading + parsing;
  }

  /** Turns z up to y up. A site on the Earth is also brought to the origin, with its own up. */
  private placeRoot(): void {
    const { tiles } = this;
    if (!this.world.feeds.has(this)) return;
    const { version } = tiles.rootTileset!.asset;
    // The library takes what is thrown here for a failure of the root.
    if (parseInt(version) > 1) throw new Error(`it is 3D Tiles ${version}, and <LODTiles> reads 1.0 and 1.1`);
    const [sphere, bounds] = [new Sphere(), new Box3()];
    tiles.getBoundingSphere(sphere);
    tiles.registerPlugin(new ReorientationPlugin({ recenter: sphere.center.length() > tiles.ellipsoid.radius.z / 2 }));
    const toGroup = tiles.group.matrix.clone();
    tiles.getOrientedBoundingBox(bounds, toGroup);
    tiles.group.updateMatrix();
    this.isRootDue = false;
    this.options.onLoad?.({ bounds: bounds.applyMatrix4(toGroup.premultiply(tiles.group.matrix)), tiles });
  }

  private followShadows(scene: Object3D): void {
    const { castShadow = false, receiveShadow = false } = this.options;
    scene.traverse((object) => Object.assign(object, { castShadow, receiveShadow }));
  }

  private fail(url: string, error: Error, isRoot: boolean): void {
    if (!this.world.feeds.has(this)) return;
    if (isRoot) this.isRootDue = false;
    this.world.report(TileError.from(url, error), this.options.onError);
    this.requestUpdate();
  }

  private requestUpdate(): void {
    this.isUpdateDue = true;
    this.world.requestFrame();
  }
}

import type { Texture } from 'three';
import { Hasher, identityOf } from '../../core/hasher';
import { SharedPool } from '../../core/shared-pool';
import type { SourceTexture } from '../../levels/source-model';
import type { BakedShapes } from '../../render/baked/baked-shapes';
import { CopiedFinish, type Finish, type FinishStyle } from '../../render/finish';
import type { MapSizer } from '../../render/maps/map-sizer';
import type { SharedMap } from '../../render/maps/shared-map';
import type { Pass } from '../../render/pass';
import { TextureReader } from '../../render/texture-reader';
import { Lazy } from '../lazy';
import type { MaterialWatch } from '../watch/material-watch';
import type { World } from '../world';
import type { Build } from './build';
import type { Look } from './look';
import type { Model } from './model';
import type { WorkerPool } from './worker-pool';

/** All that the users of one world share, each thing under a key that stands for its content. */
export class Library {
  readonly models = new SharedPool<number, Model>();
  readonly looks = new SharedPool<number, Pick<Look, 'hierarchy' | 'dispose'>>();
  readonly finishes = new SharedPool<number, Finish>();
  readonly atlases: Lazy<BakedShapes>;
  private readonly textureReader: TextureReader;
  private readonly maps = new SharedPool<Texture, SharedMap>();
  private readonly mapSizer: Lazy<MapSizer>;
  private readonly modelsToSweep = new Set<Model>();

  constructor(
    world: World,
    readonly workers: WorkerPool,
  ) {
    this.atlases = new Lazy(world, 'billboards do not turn to the eye', async () => {
      const { BakedShapes } = await import('../../render/baked/baked-shapes');
      const atlases = new BakedShapes(world.renderer);
      world.loop.hooks.last.add(atlases.useEdgeSeal());
      return atlases;
    });
    this.mapSizer = new Lazy(world, 'far textures keep their full size', async () => {
      const { MapSizer } = await import('../../render/maps/map-sizer');
      return new MapSizer(world.renderer);
    });
    this.textureReader = new TextureReader(world.renderer);
  }

  get bytes(): number {
    let bytes = this.atlases.loaded?.bytes ?? 0;
    for (const model of this.models.values()) for (const build of model.builds.values()) bytes += build.bytes;
    for (const map of this.maps.values()) bytes += map.bytes;
    return bytes;
  }

  acquireFinish(watch: MaterialWatch, style: FinishStyle): Finish {
    const { emissive, opacity = 1, palette } = style;
    const hasher = new Hasher()
      .add(watch.finishKey)
      .addAll(emissive?.toArray() ?? [])
      .add(opacity);
    return this.finishes.acquire(hasher.add(palette ? identityOf(palette) : 0).digest(), () => {
      const finish = new CopiedFinish(watch.material, { ...style, emissive: emissive?.clone() }, this.maps);
      if (watch.bakeKey === null) {
        finish.isSteady = false;
        watch.followers.add(finish);
        finish.onDispose.add(() => watch.followers.delete(finish));
      }
      return finish;
    });
  }

  /** One at a time, as each is a render and a read-back. */
  async readTextures(textures: readonly Texture[], mostSizePx: number): Promise<SourceTexture[]> {
    const read: SourceTexture[] = [];
    for (const texture of textures) read.push(await this.textureReader.read(texture, mostSizePx));
    return read;
  }

  /** Gives each texture the size that a pass which is about to be drawn needs. */
  fitMaps(pass: Pass, now: number): void {
    if (this.maps.size > 0) this.mapSizer.want()?.fit(pass, now);
  }

  releaseBuild(model: Model, build: Build): void {
    model.builds.release(build);
    this.modelsToSweep.add(model);
  }

  /** Frees what nobody uses any more, and tells whether anything drawable was among it. Not during a render. */
  sweep(): boolean {
    const freed = this.looks.sweep();
    if (this.modelsToSweep.size > 0) {
      for (const model of this.modelsToSweep) model.builds.sweep();
      this.modelsToSweep.clear();
    }
    this.models.sweep();
    this.finishes.sweep();
    this.maps.sweep();
    this.mapSizer.loaded?.shrink();
    return freed;
  }

  /** Call once all users have let go. */
  dispose(): void {
    this.sweep();
    this.workers.dispose();
    this.atlases.loaded?.dispose();
    this.textureReader.dispose();
  }
}

import type { BufferGeometry, Camera, Object3D, Scene, Texture, WebGLRenderer } from 'three';
import type { DrawList } from '../../core/draw-list';
import type { Placements } from '../../core/placements';
import type { Lazy, Scripts } from '../../core/scripts';
import type { View } from '../../core/view';
import type { SourceTexture } from '../../levels/source-model';
import type { Backend, Batches, Clipping, RenderListener } from '../backend';
import type { BakedShapes } from '../baked/baked-shapes';
import { Batcher } from '../batching/batcher';
import type { DrawLevel, PaintedCrowd } from '../draw';
import { findOthers, topOf } from '../others';
import { claim, isClaimed, RenderHooks } from './hooks';
import type { TextureReader } from './texture-reader';
import { VertexSender } from './vertex-sender';
import { createMaterial, patchCopy } from './webgl-material';

export class WebGLBackend implements Backend {
  readonly isPlain = false;
  readonly first: Object3D;
  readonly last: Object3D;
  readonly clipping: Clipping;
  readonly bakes: Lazy<BakedShapes>;
  readonly claim = claim;
  readonly createMaterial = createMaterial;
  readonly patchCopy = patchCopy;
  private readonly hooks: RenderHooks;
  private readonly batcher: Batcher;
  private textureReader: TextureReader | undefined;
  private readonly vertexSender: VertexSender;

  constructor(
    readonly renderer: WebGLRenderer,
    placements: Placements<PaintedCrowd>,
    scripts: Scripts,
  ) {
    this.clipping = renderer;
    this.hooks = new RenderHooks(renderer);
    ({ first: this.first, last: this.last } = this.hooks);
    this.batcher = new Batcher(
      placements,
      renderer.extensions.has('WEBGL_multi_draw'),
      findOthers(this.first, isClaimed),
    );
    this.vertexSender = new VertexSender(renderer);
    // They come with the worker, and are of no use before it has built something.
    this.bakes = scripts.lazy('billboards do not turn to the eye', async () => {
      const { createBakedShapes } = await import('./baked/baked-material');
      return createBakedShapes(renderer, this.hooks.extras);
    });
  }

  get bytes(): number {
    return this.batcher.bytes + (this.bakes.loaded?.bytes ?? 0);
  }

  get hasBacklog(): boolean {
    return this.batcher.hasBacklog;
  }

  get headset(): Camera | null {
    const { xr } = this.renderer;
    return xr.isPresenting ? xr.getCamera() : null;
  }

  listen(listener: RenderListener): void {
    this.hooks.listener = listener;
  }

  endListing(): void {
    this.hooks.endListing();
  }

  prepare(view: View, list: DrawList<DrawLevel>, mayGrow: boolean): Batches {
    return this.batcher.pack(view, list, mayGrow);
  }

  uploadTexture(texture: Texture): void {
    this.renderer.initTexture(texture);
  }

  uploadGeometry(geometry: BufferGeometry): void {
    this.vertexSender.send(geometry);
  }

  /** For the lights of the scene that the world is in. */
  async compile(object: Object3D, camera: Camera): Promise<unknown> {
    const scene = topOf(this.first);
    const mayCompile = 'isScene' in scene && !this.renderer.getContext().isContextLost();
    return mayCompile && this.renderer.compileAsync(object, camera, scene as Scene);
  }

  async readTexture(texture: Texture, mostSizePx: number): Promise<SourceTexture> {
    const { TextureReader } = await import('./texture-reader');
    return (this.textureReader ??= new TextureReader(this.renderer)).read(texture, mostSizePx);
  }

  sweep(): void {
    this.batcher.sweep();
  }

  dispose(): void {
    for (const part of [this.bakes.loaded, this.hooks, this.textureReader, this.vertexSender]) part?.dispose();
  }
}

import { Group, type Material, type WebGLRenderer } from 'three';
import type { DrawList } from '../core/draw-list';
import type { Placements } from '../core/placements';
import type { View } from '../core/view';
import type { Backend, Batches, Clipping, RenderListener } from './backend';
import { Batcher } from './batching/batcher';
import type { DrawLevel, PaintedCrowd } from './draw';
import { FixedGroup } from './fixed-group';
import type { MaterialSpec } from './material-spec';
import { copyMaterial } from './material-variants';
import { findOthers } from './others';

/**
 * For a renderer that the kit cannot hook into. Models stay with three, and a tileset is drawn from its mesh levels in
 * stock materials, as the main camera sees it.
 */
export class PlainBackend implements Backend {
  readonly isPlain = true;
  readonly first = new FixedGroup();
  readonly last = new Group();
  readonly clipping: Clipping;
  readonly bakes = null;
  readonly hasBacklog = false;
  readonly headset = null;
  private readonly batcher: Batcher;
  private listener: RenderListener | null = null;

  constructor(
    readonly renderer: WebGLRenderer,
    private readonly placements: Placements<PaintedCrowd>,
  ) {
    this.clipping = 'clippingPlanes' in renderer ? renderer : { clippingPlanes: [], localClippingEnabled: false };
    this.batcher = new Batcher(
      placements,
      false,
      findOthers(this.first, () => false),
    );
  }

  get bytes(): number {
    return this.batcher.bytes;
  }

  listen(listener: RenderListener): void {
    this.listener = listener;
  }

  /** The listing then lasts until the frame is over. */
  noteMatrices(): void {
    this.first.children = this.listener!.beginView(null, 0);
  }

  endListing(): void {
    this.first.children = [];
    this.listener!.endListing();
  }

  prepare(view: View, list: DrawList<DrawLevel>): Batches {
    const batches = this.batcher.pack(view, list, false);
    // The same meshes serve for shadows.
    const casts = list.placements.slice(0, list.length).some((id) => this.placements.owners[id]!.castShadow);
    for (const mesh of batches.offer()) mesh.castShadow = casts;
    return batches;
  }

  createMaterial({ base }: MaterialSpec): Material {
    return copyMaterial(base);
  }

  patchCopy(): Partial<Material> {
    return {};
  }

  // three uploads and compiles as it draws, and nothing is merged or built.
  claim(): void {}
  uploadTexture(): void {}
  uploadGeometry(): void {}
  async compile(): Promise<void> {}

  readTexture(): Promise<never> {
    return Promise.reject(new Error('this renderer cannot read textures back'));
  }

  sweep(): void {
    this.batcher.sweep();
  }

  dispose(): void {
    this.first.children = [];
  }
}

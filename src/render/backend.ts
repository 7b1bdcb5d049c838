import type { BufferGeometry, Camera, IUniform, Material, Mesh, Object3D, Plane, Texture, WebGLRenderer } from 'three';
import type { DrawList } from '../core/draw-list';
import type { Lazy } from '../core/scripts';
import type { View } from '../core/view';
import type { SourceTexture } from '../levels/source-model';
import type { BakedShapes } from './baked/baked-shapes';
import type { DrawLevel } from './draw';
import type { MaterialSpec } from './material-spec';

/** All that differs between renderers. */
export interface Backend {
  readonly renderer: WebGLRenderer;
  /** True when the kit cannot hook into the renderer. Meshes are then left to three, and nothing is baked or dithered. */
  readonly isPlain: boolean;
  /** These go before and after all else in the world, and tell the listener of each render. */
  readonly first: Object3D;
  readonly last: Object3D;
  readonly clipping: Clipping;
  /** Null when it is plain. */
  readonly bakes: Lazy<BakedShapes> | null;
  /** Of its batches and atlases. */
  readonly bytes: number;
  /** True when the next frame would take fewer draws. */
  readonly hasBacklog: boolean;
  /** The active camera of a headset that is presenting. */
  readonly headset: Camera | null;

  listen(listener: RenderListener): void;
  /** Ends a listing that three has not: its render threw, or nothing tells of the end. */
  endListing(): void;
  /** Called when three has updated the world's matrices, as it does at the start of a render. */
  noteMatrices?(): void;
  /** Turns a list into batches. `mayGrow` must be false while another render is under way. */
  prepare(view: View, list: DrawList<DrawLevel>, mayGrow: boolean): Batches;
  /** Has three pass over one of the app's meshes, or no longer. */
  claim(mesh: Mesh, isClaimed: boolean): void;

  createMaterial(spec: MaterialSpec): Material;
  /** The fields that make a copy of any material keep only the pixels of a dither, or all if that is null. */
  patchCopy(source: Material, dither: IUniform<number> | null, replacesColor: boolean): Partial<Material>;

  /** These four must not be called during a render. */
  uploadTexture(texture: Texture): void;
  uploadGeometry(geometry: BufferGeometry): void;
  compile(object: Object3D, camera: Camera): Promise<unknown>;
  readTexture(texture: Texture, mostSizePx: number): Promise<SourceTexture>;

  /** Frees the buffers of what has gone. */
  sweep(): void;
  dispose(): void;
}

export interface Clipping {
  readonly clippingPlanes: readonly Plane[];
  readonly localClippingEnabled: boolean;
}

/** Each `begin` returns the kit's own meshes for that camera. */
export interface RenderListener {
  /** three is about to list what a camera draws; null stands for the main one. World matrices are up to date. */
  beginView(camera: Camera | null, heightCssPx: number): Object3D[];
  /** three is about to draw one face of a shadow map. */
  beginShadow(camera: Camera, heightPx: number): Object3D[];
  /** three has visited everything in the world, for either. */
  endListing(): void;
}

/** What draws one list, until that is prepared again. */
export interface Batches {
  /** The meshes for the traversal that is about to start. */
  offer(): Object3D[];
  /** As last offered. */
  readonly meshes: readonly Object3D[];
  /** Lets go of what earlier lists pointed at, after models have been freed. */
  trim(): void;
  dispose(): void;
}

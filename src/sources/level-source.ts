import type { Ray } from 'three';
import type { Box } from '../core/box';
import type { Patches } from '../core/occlusion/patches';
import type { Supply } from '../core/region';
import type { Level } from '../levels/level-tree';
import type { Primitive } from '../levels/source-model';
import type { RayTarget } from '../picking/ray-target';
import type { BakedShape } from '../render/baked/baked-shapes';
import type { DrawOptions } from '../render/draw';
import type { BaseMaterial } from '../render/mesh-materials';
import type { Shape } from '../render/shape';

/** A model as a tree of regions with their levels, before any style. One that is built here is one that is all there. */
export interface LevelSource {
  readonly root: SourceRegion;
  /** False when its bakes do not show its materials as they are now. */
  readonly hasBakes: boolean;
  /** True while it is the source alone, and its levels are being built. */
  readonly isProvisional: boolean;
  /** Sorted. Its levels hold these parts, which are no longer its to draw. */
  readonly lostParts: Uint32Array;
  /** What a level draws; null while that is not at hand. */
  request(level: SourceLevel): LevelContent | null;
  /** What a ray in the model's space may hit, at the finest that is at hand. */
  raycast(ray: Ray): RayTarget[];
  /** Only where levels come and go. */
  createSupply?(region: SourceRegion, allowsBakes: (region: PartHolder) => boolean): Supply;
}

export interface PartHolder {
  /** Those of some sorted parts that it may hold. */
  findParts(sorted: Uint32Array): number[];
}

export interface SourceRegion extends PartHolder {
  /** Its number among the regions of its frame, of which there may come to be more. The first is 0. */
  readonly index: number;
  readonly frame: { readonly regionCount: number };
  readonly bounds: Readonly<Box>;
  readonly radius: number;
  readonly sourceTriangles: number;
  /** Finest first, with both chains. */
  readonly levels: readonly SourceLevel[];
  readonly children: readonly SourceRegion[];
}

export interface SourceLevel extends Pick<Level, 'error' | 'shapeError' | 'spare'> {
  readonly kind: Level['kind'] | 'billboard';
  /** Levels that have the same one draw the same, and so are drawn together. */
  readonly tile?: object;
}

export interface LevelContent {
  readonly meshes: readonly LevelMesh[];
  readonly bake: (BakedShape & DrawOptions) | null;
  readonly walls?: Level['walls'];
  /** Whoever makes more shapes of it adds their bytes. */
  readonly weight: { bytes: number };
  /** Called before it is freed, where that may happen while its source lasts. */
  readonly onFree?: Set<() => void>;
}

export interface LevelMesh extends DrawOptions {
  readonly primitive: Primitive;
  readonly shape: Shape;
  readonly material: BaseMaterial;
  readonly patches?: Patches;
}

export const NO_PARTS = new Uint32Array(0);

import { BackSide, DoubleSide, FrontSide, NormalBlending, type Material } from 'three';
import { Faces } from '../core/occlusion/faces';
import type { Surface } from '../core/occlusion/occluders';
import type { Patches } from '../core/occlusion/patches';
import type { DrawnWalls } from '../core/occlusion/walls';
import type { Crowd } from '../core/population';
import type { SelectableLevel } from '../core/region';
import type { Disposable } from '../core/shared-pool';
import type { MaterialVariants } from './material-variants';
import type { Shape } from './shape';

const FACES = { [FrontSide]: Faces.front, [BackSide]: Faces.back, [DoubleSide]: Faces.both };

export interface DrawOptions {
  /** Which of the crowd's colours it takes. */
  readonly slot: number;
  readonly castShadow: boolean;
  readonly receiveShadow: boolean;
  /** False to keep it out of shared buffers, which hold a second copy of the vertices and do not shrink. */
  readonly poolable: boolean;
}

/** One shape in one material. */
export class Draw implements Surface, DrawOptions {
  /** By packer and variant. */
  readonly batches: (Disposable | undefined)[] = [];
  readonly slot: number;
  readonly castShadow: boolean;
  readonly receiveShadow: boolean;
  readonly poolable: boolean;
  readonly opaqueFaces: number | null;
  /** Linear red, green and blue that all its copies take in place of their own. */
  tint: readonly number[] | null = null;
  disposed = false;

  constructor(
    readonly shape: Shape,
    readonly materials: MaterialVariants,
    options: DrawOptions,
    readonly patches?: Patches,
  ) {
    const { base, surface } = materials.spec;
    ({
      slot: this.slot,
      castShadow: this.castShadow,
      receiveShadow: this.receiveShadow,
      poolable: this.poolable,
    } = options);
    const isWhole = surface.kind === 'mesh' || surface.kind === 'proxy';
    this.opaqueFaces = isWhole && materials.isSteady && hidesAll(base) ? FACES[base.side] : null;
  }

  get positions(): Float32Array {
    return this.shape.source.attributes.position.array;
  }

  get indices(): Uint32Array {
    return this.shape.source.indices;
  }

  get isBlended(): boolean {
    return isBlended(this.materials.spec.base);
  }

  dispose(): void {
    this.disposed = true;
    for (const batch of this.batches) batch?.dispose();
  }
}

export interface DrawLevel extends SelectableLevel {
  readonly kind: string;
  readonly draws: readonly Draw[];
  /** Added to each draw's slot, where several models share a crowd's colours. */
  readonly firstSlot: number;
  readonly walls?: DrawnWalls;
}

export function createDrawLevel(
  kind: string,
  draws: readonly Draw[],
  { firstSlot = 0, clusters = null, walls }: Partial<Pick<DrawLevel, 'firstSlot' | 'clusters' | 'walls'>> = {},
): DrawLevel {
  const triangles = draws.reduce((sum, draw) => sum + draw.shape.triangles, 0);
  return { triangles, blended: draws.some((draw) => draw.isBlended), kind, draws, firstSlot, clusters, walls };
}

/** What drawing needs of a crowd. */
export interface PaintedCrowd extends Crowd<DrawLevel> {
  /** Linear red, green and blue for each slot. */
  slotColors: number[];
  /** The same for each instance, in place of all slots' colours. */
  instanceColors: Float32Array | null;
  /** The component's own flags, which add to those of the meshes. */
  castShadow: boolean;
  receiveShadow: boolean;
}

export function isBlended({ transparent, transmission = 0 }: Material & { transmission?: number }): boolean {
  return transparent || transmission > 0;
}

/** False for glass, cut-outs, sections and all else that something behind may show through. */
function hidesAll(material: Material): boolean {
  const { alphaTest, alphaToCoverage, polygonOffset, clippingPlanes, blending, depthWrite } = material;
  const hasHoles = isBlended(material) || alphaTest || alphaToCoverage || polygonOffset || clippingPlanes?.length;
  return !hasHoles && depthWrite && blending === NormalBlending;
}

import {
  BackSide,
  DoubleSide,
  FrontSide,
  NormalBlending,
  Vector3,
  type Material,
  type MeshPhysicalMaterial,
} from 'three';
import { boxCenter } from '../core/box';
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
  /** True when it comes from meshes that each lie in one plane, as overlays do. */
  readonly isFlat?: boolean;
  /** What three would sort it by, if it is blended, in the model's space. By default the centre of its bounds. */
  readonly center?: Vector3;
}

/** One shape in one material. */
export class Draw implements Surface, DrawOptions {
  /** By packer and variant. */
  readonly batches: (Disposable | undefined)[] = [];
  readonly slot: number;
  readonly castShadow: boolean;
  readonly receiveShadow: boolean;
  readonly poolable: boolean;
  readonly isFlat: boolean;
  readonly isBlended: boolean;
  readonly opaqueFaces: number | null;
  private ownCenter: Vector3 | undefined;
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
    this.isFlat = options.isFlat ?? false;
    this.ownCenter = options.center;
    this.isBlended = isBlended(base);
    const isWhole = (surface.kind === 'mesh' && !shape.source.isLines) || surface.kind === 'proxy';
    this.opaqueFaces = isWhole && materials.isSteady && hidesAll(base) ? FACES[base.side] : null;
  }

  get positions(): Float32Array {
    return this.shape.source.attributes.position.array;
  }

  get indices(): Uint32Array {
    return this.shape.source.indices;
  }

  get center(): Vector3 {
    return (this.ownCenter ??= new Vector3(...boxCenter(this.shape.bounds)));
  }

  get hasTwoPasses(): boolean {
    return hasTwoPasses(this.materials.spec.base);
  }

  /** three scales the thickness by the mesh's own matrix, and not by an instance's. */
  get isThickGlass(): boolean {
    return this.isBlended && (this.materials.spec.base as MeshPhysicalMaterial).thickness > 0;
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
  /** For each slot, what three would order it by: its material's id, or its mesh's if it is blended. */
  slotIds: readonly number[];
  /** A colour for each instance, in place of all slots'. */
  instanceColors: Float32Array | null;
  /** The component's own flags, which add to those of the meshes. */
  castShadow: boolean;
  receiveShadow: boolean;
}

export function isBlended({ transparent, transmission = 0 }: Material & { transmission?: number }): boolean {
  return transparent || transmission > 0;
}

/** True when three draws its back faces first, in a call of their own. */
export function hasTwoPasses({ transparent, side, forceSinglePass }: Material, isGhost = false): boolean {
  return (transparent || isGhost) && side === DoubleSide && !forceSinglePass;
}

/** False for glass, cut-outs, sections and all else that something behind may show through. */
function hidesAll(material: Material): boolean {
  const { alphaTest, alphaToCoverage, polygonOffset, clippingPlanes, blending, depthWrite } = material;
  const hasHoles = isBlended(material) || alphaTest || alphaToCoverage || polygonOffset || clippingPlanes?.length;
  return !hasHoles && depthWrite && blending === NormalBlending;
}

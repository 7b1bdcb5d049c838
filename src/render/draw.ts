import { BackSide, DoubleSide, FrontSide, NormalBlending, type Material } from 'three';
import { Faces } from '../core/occlusion/faces';
import type { Surface } from '../core/occlusion/occluders';
import type { DrawnWalls } from '../core/occlusion/walls';
import type { Crowd } from '../core/population';
import type { SelectableLevel } from '../core/region';
import type { Batch } from './batch';
import type { Finish } from './finish';
import type { SharedMap } from './maps/shared-map';
import type { Shape } from './shape';

const FACES = { [FrontSide]: Faces.front, [BackSide]: Faces.back, [DoubleSide]: Faces.both };

const NO_MAPS: readonly SharedMap[] = [];

/** False for glass, cut-outs, sections and all else that something behind may show through. */
function hidesAll(material: Material & { transmission?: number }): boolean {
  const { transparent, transmission, alphaTest, alphaToCoverage, polygonOffset, clippingPlanes, blending } = material;
  const hasHoles =
    transparent || transmission || alphaTest || alphaToCoverage || polygonOffset || clippingPlanes?.length;
  return !hasHoles && material.depthWrite && blending === NormalBlending;
}

/** One shape in one material. */
export class Draw implements Surface {
  /** By pass and variant. */
  readonly batches: (Batch | undefined)[] = [];
  readonly opaqueFaces: number | null;
  /** Linear red, green and blue that all its copies take in place of their own. */
  tint: readonly number[] | null = null;
  /** For a bake: the maps of the materials that it stands for. */
  bakedMaps: readonly SharedMap[] = NO_MAPS;
  disposed = false;

  constructor(
    readonly shape: Shape,
    readonly finish: Finish,
    /** Which of the crowd's colours it takes. */
    readonly slot: number,
    readonly castShadow: boolean,
    readonly receiveShadow: boolean,
    /** False when its shader needs the shape's own vertices and cannot be drawn from a shared buffer. */
    readonly poolable = true,
  ) {
    this.opaqueFaces = finish.isSteady && hidesAll(finish.solid) ? FACES[finish.solid.side] : null;
  }

  get positions(): Float32Array {
    return this.shape.source.attributes.position.array;
  }

  get indices(): Uint32Array {
    return this.shape.source.indices;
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
  firstSlot = 0,
  clusters: DrawLevel['clusters'] = null,
  walls?: DrawnWalls,
): DrawLevel {
  return {
    triangles: draws.reduce((sum, draw) => sum + draw.shape.triangles, 0),
    blended: draws.some((draw) => isBlended(draw)),
    kind,
    draws,
    firstSlot,
    clusters,
    walls,
  };
}

/** A level that has its draws from another, which is looked up each time. */
export abstract class ForwardedLevel implements DrawLevel {
  readonly firstSlot = 0;

  constructor(readonly kind: string) {}

  get clusters(): DrawLevel['clusters'] {
    return null;
  }

  get draws(): readonly Draw[] {
    return this.level.draws;
  }

  get triangles(): number {
    return this.level.triangles;
  }

  get blended(): boolean {
    return this.level.blended;
  }

  protected abstract get level(): DrawLevel;
}

/** A level whose draws are dear to make, and are made when selection first asks for it. */
export class LazyLevel extends ForwardedLevel {
  private made: DrawLevel | null = null;

  constructor(
    kind: string,
    private readonly make: () => DrawLevel,
  ) {
    super(kind);
  }

  override get clusters(): DrawLevel['clusters'] {
    return this.level.clusters;
  }

  protected get level(): DrawLevel {
    return (this.made ??= this.make());
  }
}

export function isBlended({ finish: { solid } }: Draw): boolean {
  return solid.transparent || ((solid as { transmission?: number }).transmission ?? 0) > 0;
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

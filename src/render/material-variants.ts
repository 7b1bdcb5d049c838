import { MeshDepthMaterial, MeshDistanceMaterial, RGBADepthPacking, type Material } from 'three';
import { deriveMaterial, shallowCopy } from './internals';
import type { MaterialSpec } from './material-spec';

export type CreateMaterial = (spec: MaterialSpec) => Material;

/** One spec's materials, shared by all that look alike: solid and fading, for instances and for pools. */
export class MaterialVariants {
  /** Set for surfaces that shape their own shadows. */
  readonly depthMaterial: Material | undefined;
  readonly distanceMaterial: Material | undefined;
  /** Called on disposal by those who draw with it. */
  readonly onDispose = new Set<() => void>();
  private madeRecolored: MaterialVariants | undefined;
  private readonly made: (Material | undefined)[] = [];

  /** `isSteady` is false when the base keeps changing. */
  constructor(
    readonly spec: Omit<MaterialSpec, 'fades'>,
    private readonly create: CreateMaterial,
    readonly isSteady = true,
  ) {
    if (spec.surface.kind === 'mesh' || spec.surface.kind === 'proxy') return;
    this.depthMaterial = create({
      ...spec,
      base: new MeshDepthMaterial({ depthPacking: RGBADepthPacking }),
      fades: false,
    });
    this.distanceMaterial = create({ ...spec, base: new MeshDistanceMaterial(), fades: false });
  }

  /** Pools are apart because three looks for a material's program again each time it goes from instanced to batched. */
  get(fades: boolean, isPooled: boolean): Material {
    return (this.made[+fades + 2 * +isPooled] ??= pushBack(this.create({ ...this.spec, fades })));
  }

  /** From one that `get` gave: for a flat mesh, which is not pushed back. */
  createFlat(material: Material): Material {
    const { polygonOffset, polygonOffsetFactor, polygonOffsetUnits } = this.spec.base;
    return deriveMaterial(material, { polygonOffset, polygonOffsetFactor, polygonOffsetUnits });
  }

  /** The same for copies whose colour replaces the surface's. */
  get recolored(): MaterialVariants {
    return (this.madeRecolored ??= new MaterialVariants({ ...this.spec, replacesColor: true }, this.create));
  }

  /** Takes over the base's present values. */
  followBase(needsUpdate: boolean): void {
    this.made.forEach((material) => (pushBack(copyMaterial(this.spec.base, material)).needsUpdate = needsUpdate));
  }

  dispose(): void {
    for (const forget of this.onDispose) forget();
    this.madeRecolored?.dispose();
    for (const material of [...this.made, this.depthMaterial, this.distanceMaterial]) material?.dispose();
  }
}

/** In steps of the depth buffer, and in pixels of slope: as much as two ways of placing the same triangle differ by. */
const PUSH_BACK_STEPS = 2;
const PUSH_BACK_PX = 1 / 128;

/** A batch's depths are rounded otherwise than three's. So that what lies in a solid's face does not flicker, that shows. */
function pushBack(material: Material): Material {
  if (material.transparent) return material;
  const isOffset = material.polygonOffset;
  material.polygonOffsetUnits = (isOffset ? material.polygonOffsetUnits : 0) + PUSH_BACK_STEPS;
  material.polygonOffsetFactor = (isOffset ? material.polygonOffsetFactor : 0) + PUSH_BACK_PX;
  material.polygonOffset = true;
  return material;
}

/** For a stock material. */
export function copyMaterial(source: Material, target = new (source.constructor as new () => Material)()): Material {
  // `copy` would serialize `userData`, which may be circular, and would freeze the planes by cloning them.
  target.copy(Object.keys(source.userData).length > 0 ? shallowCopy(source, { userData: {} }) : source);
  target.clippingPlanes = source.clippingPlanes?.slice() ?? null;
  return target;
}

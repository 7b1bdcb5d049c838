import { MeshDepthMaterial, MeshDistanceMaterial, RGBADepthPacking, type Material } from 'three';
import { shallowCopy } from './internals';
import type { MaterialSpec } from './material-spec';

export type CreateMaterial = (spec: MaterialSpec) => Material;

/** One spec's materials, shared by all that look alike: solid and fading, for instances and for pools. */
export class MaterialVariants {
  /** Set for surfaces that shape their own shadows. */
  readonly depthMaterial: Material | undefined;
  readonly distanceMaterial: Material | undefined;
  /** Called on disposal by those who draw with it. */
  readonly onDispose = new Set<() => void>();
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
    return (this.made[+fades + 2 * +isPooled] ??= this.create({ ...this.spec, fades }));
  }

  /** Takes over the base's present values. */
  followBase(needsUpdate: boolean): void {
    this.made.forEach((material) => (copyMaterial(this.spec.base, material).needsUpdate = needsUpdate));
  }

  dispose(): void {
    for (const forget of this.onDispose) forget();
    for (const material of [...this.made, this.depthMaterial, this.distanceMaterial]) material?.dispose();
  }
}

/** For a stock material. */
export function copyMaterial(source: Material, target = new (source.constructor as new () => Material)()): Material {
  // `copy` would serialize `userData`, which may be circular, and would freeze the planes by cloning them.
  target.copy(Object.keys(source.userData).length > 0 ? shallowCopy(source, { userData: {} }) : source);
  target.clippingPlanes = source.clippingPlanes?.slice() ?? null;
  return target;
}

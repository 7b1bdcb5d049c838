import { Color, type Material, type Texture } from 'three';
import type { SharedPool } from '../core/shared-pool';
import { ditherByMatrix } from './dither-shader';
import { SharedMap } from './maps/shared-map';
import { listMaps } from './maps/texture-alias';
import type { PartPalette } from './part-palette';

/** What a component puts over its materials. Colours are not here: they go with each copy. */
export interface FinishStyle {
  emissive?: Color;
  opacity?: number;
  palette?: PartPalette;
}

/** Bits that tell a finish's programs apart. Not all fade, because `discard` turns off the early depth test. */
export const Form = { solid: 0, fading: 1 } as const;
export const FORM_COUNT = 2;

/** A material of the kit's own, shared by all that look alike, in each of its forms. */
export class Finish {
  readonly solid: Material;
  /** Set for materials that shape their own shadows. */
  depthMaterial: Material | undefined;
  distanceMaterial: Material | undefined;
  /** False when its settings follow a material that keeps changing. */
  isSteady = true;
  /** Called on disposal by those who draw with it. */
  readonly onDispose = new Set<() => void>();
  /** The user's textures that it draws with. */
  maps: readonly SharedMap[] = [];
  /** Those made so far: each form, then the same for pools. */
  protected readonly materials: (Material | undefined)[];

  constructor(private readonly create: () => Material) {
    this.materials = [(this.solid = create())];
  }

  /** Pools are apart because three looks for a material's program again each time it goes from instanced to batched. */
  materialFor(form: number, isPooled: boolean): Material {
    return (this.materials[form + (isPooled ? FORM_COUNT : 0)] ??= this.createForm(form));
  }

  dispose(): void {
    for (const forget of this.onDispose) forget();
    for (const material of [...this.materials, this.depthMaterial, this.distanceMaterial]) material?.dispose();
  }

  private createForm(form: number): Material {
    const material = this.create();
    return form & Form.fading ? ditherByMatrix(material) : material;
  }
}

/** A white copy of a user's stock material; each copy drawn brings the colour. */
export class CopiedFinish extends Finish {
  private readonly original: Material;
  private sourceVersion: number;

  constructor(
    source: Material,
    private readonly style: FinishStyle,
    private readonly sharedMaps?: SharedPool<Texture, SharedMap>,
  ) {
    const first = copyLook(blankLike(source), source, style);
    super(() => {
      const material = copyLook(blankLike(first), first, {});
      style.palette?.paint(material);
      return material;
    });
    this.original = first;
    this.sourceVersion = source.version;
    this.shareMaps(source);
    this.onDispose.add(() => this.releaseMaps());
  }

  /** Takes over the source's present values, for a material that keeps changing. */
  follow(source: Material): void {
    for (const material of [this.original, ...this.materials]) {
      if (!material) continue;
      copyLook(material, source, this.style);
      material.needsUpdate = source.version !== this.sourceVersion;
    }
    this.sourceVersion = source.version;
    this.shareMaps(source);
  }

  /** Puts aliases in place of the source's maps, so that their size on the GPU is the kit's to choose. */
  private shareMaps(source: Material): void {
    const { sharedMaps } = this;
    if (!sharedMaps) return;
    this.releaseMaps();
    this.maps = listMaps(source).map(([field, texture]) => {
      const map = sharedMaps.acquire(texture, () => new SharedMap(texture));
      for (const material of [this.original, ...this.materials]) if (material) Reflect.set(material, field, map.alias);
      return map;
    });
  }

  private releaseMaps(): void {
    for (const map of this.maps) this.sharedMaps!.release(map);
  }
}

const WHITE = new Color(1, 1, 1);

function blankLike(source: Material): Material {
  return new (source.constructor as new () => Material)();
}

function copyLook(target: Material, source: Material, { emissive, opacity }: FinishStyle): Material {
  // `copy` would serialize `userData`, which may be circular, and would freeze the planes by cloning them.
  target.copy(Object.create(source, { userData: { value: {} }, clippingPlanes: { value: null } }) as Material);
  target.clippingPlanes = source.clippingPlanes?.slice() ?? null;
  const colors = target as { color?: Color; emissive?: Color; emissiveIntensity?: number };
  colors.color?.copy(WHITE);
  if (emissive && colors.emissive) {
    colors.emissive.copy(emissive);
    colors.emissiveIntensity = 1;
  }
  if (opacity !== undefined && opacity < 1) {
    target.opacity *= opacity;
    target.alphaTest *= opacity;
    target.transparent = true;
    target.depthWrite = false;
  }
  return target;
}

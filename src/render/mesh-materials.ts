import { FrontSide, type Color, type Material } from 'three';
import { Hasher, identityOf } from '../core/hasher';
import { SharedPool } from '../core/shared-pool';
import { copyMaterial, MaterialVariants, type CreateMaterial } from './material-variants';
import type { PartPalette } from './part-palette';

/** A stock material that meshes are drawn with, its colour aside. */
export interface BaseMaterial {
  /** Equal for those that draw alike. */
  readonly key: number;
  readonly material: Material;
  /** Set when it keeps changing: these are called after each change. */
  readonly followers: Set<() => void> | null;
}

/** What a component puts over a material. Colours are not here: they go with each copy. */
export interface MaterialStyle {
  readonly emissive: Color | undefined;
  readonly opacity: number;
  readonly palette: PartPalette | null;
  readonly replacesColor: boolean;
  /** three picks a program by this when it first meets a material, and keeps it. */
  readonly hasNormals: boolean;
  /** True when its shapes bring their back faces as front faces. */
  readonly isOneSided?: boolean;
}

export const NO_MATERIAL_STYLE: MaterialStyle = {
  emissive: undefined,
  opacity: 1,
  palette: null,
  replacesColor: false,
  hasNormals: true,
};

/** White copies of the meshes' materials, one for each base and style in a world. */
export class MeshMaterials extends SharedPool<number, MaterialVariants> {
  constructor(private readonly create: CreateMaterial) {
    super();
  }

  acquireFor({ key, material, followers }: BaseMaterial, style: MaterialStyle): MaterialVariants {
    const { emissive, opacity, palette } = style;
    const replacesColor = style.replacesColor && hasColorDetail(material);
    const hasher = new Hasher()
      .add(+replacesColor)
      .add(+style.hasNormals)
      .add(style.isOneSided ? 1 : 0)
      .add(key)
      .addAll(emissive?.toArray() ?? [])
      .add(opacity);
    return this.acquire(hasher.add(palette ? identityOf(palette) : 0).digest(), () => {
      const base = applyStyle(copyMaterial(material), style);
      const variants = new MaterialVariants(
        { base, surface: { kind: 'mesh' }, palette, replacesColor },
        this.create,
        !followers,
      );
      let { version } = material;
      const follow = (): void => {
        applyStyle(copyMaterial(material, base), style);
        variants.followBase(version !== material.version);
        version = material.version;
      };
      followers?.add(follow);
      variants.onDispose.add(() => followers?.delete(follow));
      return variants;
    });
  }
}

/** True when its base colour is more than its `color`. */
export function hasColorDetail(material: Material & { map?: unknown }): boolean {
  return material.vertexColors || !!material.map;
}

function applyStyle(
  material: Material & { color?: Color; emissive?: Color; emissiveIntensity?: number; emissiveMap?: unknown },
  { emissive, opacity, isOneSided }: MaterialStyle,
): Material {
  if (isOneSided) material.side = FrontSide;
  material.color?.setScalar(1);
  if (emissive && material.emissive) {
    material.emissive.copy(emissive);
    material.emissiveIntensity = 1;
    material.emissiveMap = null;
  }
  if (opacity < 1) {
    material.opacity *= opacity;
    material.alphaTest *= opacity;
    material.transparent = true;
    material.depthWrite = false;
  }
  return material;
}

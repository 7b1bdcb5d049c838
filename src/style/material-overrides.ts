import type { Color, IUniform, Material, Object3D } from 'three';
import { SOLID, type Dither } from '../core/dither';
import type { Backend } from '../render/backend';
import { LiveCopies } from '../render/internals';
import { hasColorDetail } from '../render/mesh-materials';
import type { Style } from './style';

type Drawable = Object3D & { material?: Material | Material[]; instanceColor?: unknown };
type Tintable = Material & { color?: Color; emissive?: Color; emissiveIntensity?: number; emissiveMap?: unknown };

interface Override {
  style: Style | null;
  dither: Dither;
}

/** A copy of one of the app's materials, in one style and one dither at a time. */
interface Variant {
  readonly material: Tintable;
  readonly dither: IUniform<Dither>;
  style: Style | null;
}

/** The copies of one material, in lists of those that need the same program. */
interface Copies {
  readonly live: LiveCopies<Tintable>;
  readonly lists: { variants: Variant[]; inUse: number }[];
  release(): void;
}

/**
 * Dithers and restyles what three draws itself. While three lists the scene, each object holds a copy of its material;
 * the list keeps the copy, and the object has its own back before anything is drawn.
 */
export class MaterialOverrides {
  private readonly copies = new Map<Material, Copies>();
  private readonly swapped = new Map<Drawable, Override & { own: Material | Material[]; given?: unknown }>();

  constructor(private readonly backend: Pick<Backend, 'patchCopy'>) {}

  /** Adds to what the object has been given since the last `restore`. */
  apply(object: Drawable, change: Partial<Override>): void {
    if (!object.material) return;
    const swap = this.swapped.get(object) ?? { own: object.material, style: null, dither: SOLID };
    this.swapped.set(object, Object.assign(swap, change));
    const { own } = swap;
    object.material = swap.given = Array.isArray(own)
      ? own.map((each) => each && this.variantOf(each, swap, object))
      : this.variantOf(own, swap, object);
  }

  restore(): void {
    if (this.swapped.size === 0) return;
    // After a render that threw, the app may have set another.
    for (const [drawable, { own, given }] of this.swapped) if (drawable.material === given) drawable.material = own;
    this.swapped.clear();
  }

  /** Frees the copies for other uses. Not for each view, as a mirror renders while the main view's list is still to be drawn. */
  nextFrame(): void {
    if (this.copies.size > 0) for (const { lists } of this.copies.values()) lists.forEach((list) => (list.inUse = 0));
  }

  dispose(): void {
    for (const { release } of this.copies.values()) release();
  }

  private variantOf(source: Tintable, { style, dither }: Override, object: Drawable): Material {
    const fades = dither !== SOLID;
    const opacity = style?.shownOpacity ?? 1;
    const { live, lists } = this.copiesOf(source);
    const replacesColor = !!style?.color && (hasColorDetail(source) || !!object.instanceColor);
    const replacesGlow = !!style?.emissive && !!source.emissiveMap;
    const list = (lists[+fades + 2 * +(opacity < 1) + 4 * +replacesColor + 8 * +replacesGlow] ??= {
      variants: [],
      inUse: 0,
    });
    let at = list.variants.findIndex((variant) => variant.dither.value === dither && variant.style === style);
    if (at >= 0 && at < list.inUse) return list.variants[at].material;

    at = list.inUse++;
    live.follow();
    const variant = (list.variants[at] ??= this.createVariant(live, fades, replacesColor, {
      ...(opacity < 1 && { transparent: true, depthWrite: false }),
      ...(replacesGlow && { emissiveMap: null }),
    }));
    const { material } = variant;
    variant.dither.value = dither;
    variant.style = style;
    material.color = source.color && (style?.color ?? source.color);
    material.emissive = source.emissive && (style?.emissive ?? source.emissive);
    material.emissiveIntensity = style?.emissive ? 1 : source.emissiveIntensity;
    material.opacity = source.opacity * opacity;
    material.alphaTest = source.alphaTest * opacity;
    return material;
  }

  private createVariant(
    live: LiveCopies<Tintable>,
    fades: boolean,
    replacesColor: boolean,
    own: Partial<Tintable>,
  ): Variant {
    const dither = { value: SOLID };
    const styled = { color: undefined, emissive: undefined, emissiveIntensity: 1, opacity: 1 };
    const patch = this.backend.patchCopy(live.source, fades ? dither : null, replacesColor);
    return { material: live.add({ ...styled, ...patch, ...own }), dither, style: null };
  }

  private copiesOf(source: Material): Copies {
    const known = this.copies.get(source);
    if (known) return known;
    const live = new LiveCopies(source);
    const release = (): void => {
      source.removeEventListener('dispose', release);
      this.copies.delete(source);
      for (const copy of live.copies) copy.dispose();
    };
    source.addEventListener('dispose', release);
    return this.copies.set(source, { live, lists: [], release }).get(source)!;
  }
}

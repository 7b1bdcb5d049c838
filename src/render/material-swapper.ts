import type { Material, Object3D } from 'three';
import { SOLID, type Dither } from '../core/dither';
import { Twin, type MaterialStyle } from './material-twin';

export type { MaterialStyle };

type Drawable = Object3D & { material?: Material | Material[] };

/** The twins of one material that need the same program. */
interface Shelf {
  readonly twins: Twin[];
  inUse: number;
}

/**
 * Dissolves and restyles what three draws itself. While three lists the scene, each object holds a twin of its
 * material; the list keeps the twin, and the object has its own back before anything is drawn.
 */
export class MaterialSwapper {
  private readonly shelves = new Map<Material, { shelves: Shelf[]; release: () => void }>();
  private readonly swapped = new Map<
    Drawable,
    { own: Material | Material[]; style: MaterialStyle | null; dither: Dither }
  >();

  restyle(object: Drawable, style: MaterialStyle): void {
    this.swap(object, style, this.swapped.get(object)?.dither ?? SOLID);
  }

  dissolve(object: Drawable, dither: Dither): void {
    this.swap(object, this.swapped.get(object)?.style ?? null, dither);
  }

  restore(): void {
    if (this.swapped.size === 0) return;
    for (const [drawable, { own }] of this.swapped) drawable.material = own;
    this.swapped.clear();
  }

  /** Frees the twins for other uses. Not for each view, as a mirror renders while the main view's list is still to be drawn. */
  nextFrame(): void {
    if (this.shelves.size > 0)
      for (const { shelves } of this.shelves.values()) shelves.forEach((shelf) => (shelf.inUse = 0));
  }

  dispose(): void {
    for (const { release } of this.shelves.values()) release();
  }

  private swap(object: Drawable, style: MaterialStyle | null, dither: Dither): void {
    const own = this.swapped.get(object)?.own ?? object.material;
    if (!own) return;
    this.swapped.set(object, { own, style, dither });
    object.material = Array.isArray(own)
      ? own.map((each) => each && this.twinOf(each, style, dither))
      : this.twinOf(own, style, dither);
  }

  private twinOf(source: Material, style: MaterialStyle | null, dither: Dither): Material {
    const dissolves = dither !== SOLID;
    const isGhost = (style?.shownOpacity ?? 1) < 1;
    const shelf = (this.shelvesOf(source)[Number(dissolves) + 2 * Number(isGhost)] ??= { twins: [], inUse: 0 });
    let at = shelf.twins.findIndex((twin) => twin.dither.value === dither && twin.style === style);
    if (at < 0 || at >= shelf.inUse) at = shelf.inUse++;
    const twin = (shelf.twins[at] ??= new Twin(source, dissolves, isGhost));
    twin.dither.value = dither;
    twin.style = style;
    return twin.material;
  }

  private shelvesOf(source: Material): Shelf[] {
    const known = this.shelves.get(source);
    if (known) return known.shelves;
    const shelves: Shelf[] = [];
    const release = (): void => {
      source.removeEventListener('dispose', release);
      this.shelves.delete(source);
      shelves.forEach(({ twins }) => twins.forEach((twin) => twin.material.dispose()));
    };
    source.addEventListener('dispose', release);
    this.shelves.set(source, { shelves, release });
    return shelves;
  }
}

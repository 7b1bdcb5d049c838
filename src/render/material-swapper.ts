import type { Material, Object3D } from 'three';
import { SOLID, type Dither } from '../core/dither';
import { LentMaps } from './maps/lent-maps';
import { Twin, type MaterialStyle } from './material-twin';

export type { MaterialStyle };

type Drawable = Object3D & { material?: Material | Material[] };

/** The twins of one material that need the same program. */
interface Shelf {
  readonly twins: Twin[];
  inUse: number;
}

interface Swap {
  readonly own: Material | Material[];
  style: MaterialStyle | null;
  dither: Dither;
  borrowsMaps: boolean;
}

/**
 * Dissolves and restyles what three draws itself. While three lists the scene, each object holds a twin of its
 * material; the list keeps the twin, and the object has its own back before anything is drawn.
 */
export class MaterialSwapper {
  private readonly shelves = new Map<Material, { shelves: Shelf[]; release: () => void }>();
  private readonly swapped = new Map<Drawable, Swap>();
  private readonly lentMaps = new LentMaps();

  restyle(object: Drawable, style: MaterialStyle): void {
    this.swap(object, { style });
  }

  dissolve(object: Drawable, dither: Dither): void {
    this.swap(object, { dither });
  }

  lendMaps(object: Drawable): void {
    this.swap(object, { borrowsMaps: true });
  }

  restore(): void {
    if (this.swapped.size === 0) return;
    for (const [drawable, { own }] of this.swapped) drawable.material = own;
    this.swapped.clear();
  }

  /** Frees the twins for other uses. Not for each view, as a mirror renders while the main view's list is still to be drawn. */
  nextFrame(): void {
    this.lentMaps.nextFrame();
    if (this.shelves.size > 0)
      for (const { shelves } of this.shelves.values()) shelves.forEach((shelf) => (shelf.inUse = 0));
  }

  dispose(): void {
    this.lentMaps.dispose();
    for (const { release } of this.shelves.values()) release();
  }

  private swap(object: Drawable, change: Partial<Swap>): void {
    if (!object.material) return;
    const swap = this.swapped.get(object) ?? { own: object.material, style: null, dither: SOLID, borrowsMaps: false };
    this.swapped.set(object, Object.assign(swap, change));
    const { own } = swap;
    object.material = Array.isArray(own) ? own.map((each) => each && this.twinOf(each, swap)) : this.twinOf(own, swap);
  }

  private twinOf(source: Material, { style, dither, borrowsMaps }: Swap): Material {
    const dissolves = dither !== SOLID;
    const isGhost = (style?.shownOpacity ?? 1) < 1;
    const kind = Number(dissolves) + 2 * Number(isGhost) + 4 * Number(borrowsMaps);
    const shelf = (this.shelvesOf(source)[kind] ??= { twins: [], inUse: 0 });
    let at = shelf.twins.findIndex((twin) => twin.dither.value === dither && twin.style === style);
    if (at < 0 || at >= shelf.inUse) at = shelf.inUse++;
    const twin = (shelf.twins[at] ??= new Twin(source, dissolves, isGhost));
    twin.dither.value = dither;
    twin.style = style;
    if (borrowsMaps) this.lentMaps.lend(source, twin.material);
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

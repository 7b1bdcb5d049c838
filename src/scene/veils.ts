import type { Object3D } from 'three';
import { DITHER_STEPS, packDither, type Gate } from '../core/dither';
import { MaterialSwapper, type MaterialStyle } from '../render/material-swapper';

export interface Veil {
  /** Dissolves the object and all under it. */
  readonly gate: Gate | null;
  /** Restyles the object alone. */
  readonly style: MaterialStyle | null;
  /** Keeps three from uploading the object's own textures, which the kit could not free. */
  readonly borrowsMaps?: boolean;
}

/**
 * Fades, hides and restyles what three draws itself. A veil is on only while three lists the world for one camera or
 * light, so that nobody else finds the user's objects changed.
 */
export class Veils {
  /** Rises when a veil comes or goes. */
  version = 0;
  isOn = false;
  readonly swapper = new MaterialSwapper();
  private readonly veils = new Map<Object3D, Veil>();
  /** The gates of the `<DitherFade>` groups, which may have a veil as well. */
  private readonly fades = new Map<Object3D, Gate>();
  private readonly hidden: Object3D[] = [];
  private isShadow = false;

  add(object: Object3D, veil: Veil): void {
    this.veils.set(object, veil);
    this.version++;
  }

  remove(object: Object3D): void {
    if (this.veils.delete(object)) this.version++;
  }

  setFade(group: Object3D, gate: Gate | null): void {
    if (gate) this.fades.set(group, gate);
    else this.fades.delete(group);
    this.version++;
  }

  /** The gate that a veil puts over an object; that of a `<DitherFade>` lies inside it. */
  outerGateOf(object: Object3D): Gate | null {
    return this.veils.get(object)?.gate ?? null;
  }

  fadeOf(object: Object3D): Gate | null {
    return this.fades.get(object) ?? null;
  }

  nextFrame(): void {
    this.swapper.nextFrame();
  }

  putOn(isShadow: boolean): void {
    this.isOn = true;
    this.isShadow = isShadow;
    this.veils.forEach(this.applyVeil);
    this.fades.forEach(this.applyFade);
  }

  takeOff(): void {
    while (this.hidden.length > 0) this.hidden.pop()!.visible = true;
    this.swapper.restore();
    this.isOn = false;
  }

  dispose(): void {
    this.takeOff();
    this.swapper.dispose();
  }

  private readonly applyVeil = ({ gate, style, borrowsMaps }: Veil, object: Object3D): void => {
    if (style?.shownOpacity === 0) this.hide(object);
    else if (style && !this.isShadow) this.swapper.restyle(object, style);
    if (borrowsMaps) this.swapper.lendMaps(object);
    if (gate && !this.fades.has(object)) this.applyGate(gate, object);
  };

  private readonly applyFade = (gate: Gate, group: Object3D): void => this.applyGate(gate, group);

  private applyGate({ from, to }: Gate, object: Object3D): void {
    // A stippled shadow map shows as bands, so a shadow goes half way through.
    if (to - from <= (this.isShadow ? DITHER_STEPS / 2 - (from === 0 ? 1 : 0) : 0)) this.hide(object);
    else if (to - from < DITHER_STEPS && !this.isShadow) this.dissolve(object, packDither(from, to));
  }

  private dissolve(object: Object3D, dither: number): void {
    if (!object.visible) return;
    this.swapper.dissolve(object, dither);
    for (const child of object.children) {
      // A gate below has this one as its parent, and does the work.
      if (!this.fades.has(child) && !this.outerGateOf(child)) this.dissolve(child, dither);
    }
  }

  private hide(object: Object3D): void {
    if (!object.visible) return;
    object.visible = false;
    this.hidden.push(object);
  }
}

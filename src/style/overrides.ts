import type { Object3D } from 'three';
import { DITHER_STEPS, packDither, type Gate } from '../core/dither';
import type { Backend } from '../render/backend';
import type { LiveCopies } from '../render/internals';
import { MaterialOverrides } from './material-overrides';
import type { Style } from './style';

export interface Override {
  /** Dithers the object and all under it. */
  readonly gate: Gate | null;
  /** Restyles the object alone. */
  readonly style: Style | null;
}

/**
 * Fades, hides and restyles what three draws itself. An override is applied only while three lists the world for one
 * camera or light, so that nobody else finds the app's objects changed.
 */
export class Overrides {
  /** Rises when one comes or goes. */
  version = 0;
  isApplied = false;
  readonly materials: MaterialOverrides;
  /** Copies of the app's objects, which are brought up to date first. */
  readonly liveCopies = new Set<LiveCopies<Object3D>>();
  private readonly byObject = new Map<Object3D, Override>();
  /** The gates of the `<DitherFade>` groups, which may have an override as well. */
  private readonly fades = new Map<Object3D, Gate>();
  private readonly hidden: Object3D[] = [];
  private isShadow = false;

  constructor(private readonly backend: Pick<Backend, 'isPlain' | 'patchCopy'>) {
    this.materials = new MaterialOverrides(backend);
  }

  set(object: Object3D, override: Override | null): void {
    if (override) this.byObject.set(object, override);
    if (override || this.byObject.delete(object)) this.version++;
  }

  setFade(group: Object3D, gate: Gate | null): void {
    if (gate) this.fades.set(group, gate);
    else this.fades.delete(group);
    this.version++;
  }

  /** The gate that an override puts over an object; that of a `<DitherFade>` lies inside it. */
  outerGateOf(object: Object3D): Gate | null {
    return this.byObject.get(object)?.gate ?? null;
  }

  /** The nearest gate that holds for what is inside an object. */
  gateWithin(object: Object3D | null): Gate | null {
    return object && (this.fades.get(object) ?? this.outerGateOf(object) ?? this.gateWithin(object.parent));
  }

  apply(isShadow: boolean): void {
    if (!isShadow) this.liveCopies.forEach(follow);
    this.isApplied = true;
    this.isShadow = isShadow;
    this.byObject.forEach(this.applyOverride);
    this.fades.forEach(this.applyGate);
  }

  restore(): void {
    while (this.hidden.length > 0) this.hidden.pop()!.visible = true;
    this.materials.restore();
    this.isApplied = false;
  }

  dispose(): void {
    this.restore();
    this.materials.dispose();
  }

  private readonly applyOverride = ({ gate, style }: Override, object: Object3D): void => {
    if (style?.shownOpacity === 0) this.hide(object);
    else if (style && !this.isShadow) this.materials.apply(object, { style });
    if (gate && !this.fades.has(object)) this.applyGate(gate, object);
  };

  private readonly applyGate = ({ from, to }: Gate, object: Object3D): void => {
    // A stippled shadow map shows as bands, so a shadow goes half way through, as does all that cannot be dithered.
    const dithers = !this.isShadow && !this.backend.isPlain;
    if (to - from <= (dithers ? 0 : DITHER_STEPS / 2 - (from === 0 ? 1 : 0))) this.hide(object);
    else if (to - from < DITHER_STEPS && dithers) this.dither(object, packDither(from, to));
  };

  private dither(object: Object3D, dither: number): void {
    if (!object.visible) return;
    this.materials.apply(object, { dither });
    for (const child of object.children) {
      // A gate below has this one as its parent, and does the work.
      if (!this.fades.has(child) && !this.outerGateOf(child)) this.dither(child, dither);
    }
  }

  private hide(object: Object3D): void {
    if (!object.visible) return;
    object.visible = false;
    this.hidden.push(object);
  }
}

const follow = (copies: LiveCopies<Object3D>): void => copies.follow();

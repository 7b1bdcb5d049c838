import { Color, type ColorRepresentation } from 'three';
import { checkSetting } from '../core/settings';

/** How a whole model, or one part with all under it, is shown. */
export interface LODStyle {
  /** Replaces the base colour. */
  color?: ColorRepresentation;
  /** Replaces the emissive colour. */
  emissive?: ColorRepresentation;
  /** From 0 to 1. Under 1 it is see-through, and hides nothing behind it. */
  opacity?: number;
  /** False lets pointer events pass through. */
  pickable?: boolean;
}

export interface LODPartStyle extends LODStyle {
  visible?: boolean;
}

/** A style with its colours parsed. They are shared, and never changed. */
export class Style {
  color: Color | undefined;
  emissive: Color | undefined;
  opacity: number | undefined;
  pickable: boolean | undefined;
  visible: boolean | undefined;

  /** 0 when it is hidden. */
  get shownOpacity(): number {
    return this.visible === false ? 0 : (this.opacity ?? 1);
  }

  read({ color, emissive, opacity, pickable, visible }: LODPartStyle): this {
    if (opacity !== undefined) checkSetting('opacity', opacity);
    this.color = color === undefined ? undefined : parseColor(color);
    this.emissive = emissive === undefined ? undefined : parseColor(emissive);
    this.opacity = opacity;
    this.pickable = pickable;
    this.visible = visible;
    return this;
  }

  /** Takes from `outer` what it does not set itself. */
  inherit(outer: Style): this {
    this.color ??= outer.color;
    this.emissive ??= outer.emissive;
    this.opacity ??= outer.opacity;
    this.pickable ??= outer.pickable;
    this.visible ??= outer.visible;
    return this;
  }

  /** True when both draw the same. */
  drawsAs(other: Style): boolean {
    return (
      sameColor(this.color, other.color) &&
      sameColor(this.emissive, other.emissive) &&
      this.shownOpacity === other.shownOpacity
    );
  }
}

export const NO_STYLE: Style = new Style();

const MOST_PARSED = 4096;
/** Live data sets the same few names thousands of times a second, and parsing them is slow. */
const parsed = new Map<string, Color>();

/** Without a `target`, the result may be shared. */
export function parseColor(color: ColorRepresentation, target?: Color): Color {
  if (typeof color !== 'string') return (target ?? new Color()).set(color);
  if (parsed.size > MOST_PARSED) parsed.clear();
  const shared = parsed.get(color) ?? parsed.set(color, new Color(color)).get(color)!;
  return target?.copy(shared) ?? shared;
}

function sameColor(a: Color | undefined, b: Color | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}

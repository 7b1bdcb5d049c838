import type { Color } from 'three';
import type { Recipe } from '../../worker/builder';
import type { FinishStyle } from '../../render/finish';
import type { MaterialWatch } from '../watch/material-watch';

/** The meshes of a model that look alike, and so are one draw. */
export interface Slot {
  material: MaterialWatch;
  castShadow: boolean;
  receiveShadow: boolean;
}

/** How one user wants a model drawn. */
export interface Dress extends FinishStyle {
  slots: readonly Slot[];
  /** Replaces every slot's colour. */
  color?: Color;
  /** True when each copy brings its own colour. */
  isTinted: boolean;
  /** Null draws the source alone, as an authored level is. */
  recipe: Recipe | null;
  /** Parts that have left the model for good. */
  omitted: ReadonlySet<number>;
  /** Parts whose opacity is not that of the whole; 0 hides. */
  partOpacities?: ReadonlyMap<number, number>;
  /** Parts that the palette paints. */
  paintedParts?: ReadonlySet<number>;
  /** Changes whenever those two do. */
  partsKey?: number;
}

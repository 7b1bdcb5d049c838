import type { Gate } from '../../core/dither';
import type { Hierarchy } from '../../core/region';
import type { ForcedLevel } from '../../core/settings';
import type { SpatialIndex } from '../../core/spatial-index';
import type { DrawLevel, PaintedCrowd } from '../../render/draw';
import type { Outfit } from '../models/outfit';
import type { PlacedPiece } from './placed-piece';

let lastColors: number[] = [];

export function haveSameNumbers(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  let isSame = a.length === b.length;
  for (let at = 0; isSame && at < a.length; at++) isSame = a[at] === b[at];
  return isSame;
}

/** Components that mount together mostly have the same colours, and packing them is quicker from one array. */
function shareColors(colors: number[]): number[] {
  return (lastColors = haveSameNumbers(colors, lastColors) ? lastColors : colors);
}

/** Those of a placed piece's copies that share an outfit: all that have a colour of their own, or all that have none. */
export class Crowd implements PaintedCrowd {
  hierarchy: Hierarchy<DrawLevel>;
  slotColors: number[];
  instanceColors: Float32Array | null = null;
  visible = true;
  castShadow = false;
  receiveShadow = false;
  castsShadow = false;
  pixelError: number | undefined;
  hysteresis: number | undefined;
  forceLevel: ForcedLevel | undefined;
  gate: Gate | null = null;
  levelGates: Gate[][] | null = null;
  index: SpatialIndex | null = null;

  constructor(
    readonly placed: PlacedPiece,
    private outfit: Outfit,
  ) {
    this.hierarchy = outfit.hierarchy;
    this.slotColors = outfit.colorsGrow ? outfit.colors : shareColors(outfit.colors);
  }

  wear(outfit: Outfit): void {
    const { colorsGrow } = this.outfit;
    this.outfit.release();
    this.outfit = outfit;
    this.hierarchy = outfit.hierarchy;
    if (outfit.colorsGrow) this.slotColors = outfit.colors;
    else if (colorsGrow || !haveSameNumbers(outfit.colors, this.slotColors))
      this.slotColors = shareColors(outfit.colors);
  }

  dispose(): void {
    this.outfit.release();
  }
}

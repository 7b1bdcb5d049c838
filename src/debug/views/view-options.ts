import type { ForcedLevel } from '../../core/settings';

export interface ViewOptions {
  colorBy: 'none' | 'level' | 'kind';
  wireframe: boolean;
  bounds: boolean;
  cells: boolean;
  /** Keeps the selection as it is while the camera moves on. */
  frozen: boolean;
  /** Draws the source on the left, up to `splitAt`, a share of the canvas's width. */
  split: boolean;
  splitAt: number;
  forceLevel: ForcedLevel | 'none';
}

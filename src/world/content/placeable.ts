import type { InstancedMesh, Matrix4 } from 'three';
import type { Hierarchy, Region } from '../../core/region';
import type { DrawLevel } from '../../render/draw';
import type { LevelSource } from '../../sources/level-source';

/** What a crowd is drawn with, until it releases it. */
export interface Levels {
  readonly hierarchy: Hierarchy<DrawLevel>;
  /** One, or one for each authored level; null where three draws that. */
  readonly sources: readonly (LevelSource | null)[];
  /** Linear red, green and blue for each slot. */
  readonly colors: number[];
  /** For each slot, what three would order it by. */
  readonly ids?: readonly number[];
  /** True when those colours are a style's, which no tint of the model's own changes. */
  readonly isRecolored?: boolean;
  /** True when slots are added to `colors` later, so that an equal list cannot stand for it. */
  readonly colorsGrow?: boolean;
  release(): void;
}

/** What each copy's own colour does to the model's. That of an app's `InstancedMesh` multiplies, and a style replaces. */
export type Tint = 'none' | 'multiplies' | 'replaces';

/** Something that a component shows once for each of its instances, and that is selected as one. */
export interface Placeable {
  /** Rises when its matrix changes. */
  readonly moves: number;
  /** Rises when it needs other levels. */
  readonly version: number;
  readonly isShown: boolean;
  readonly castsShadow: boolean;
  /** Set when the app's own `InstancedMesh` repeats it in each instance. */
  readonly repeater: InstancedMesh | null;
  /** From its own space to the model's. */
  getMatrix(target: Matrix4): Matrix4;
  /** Null while there is nothing to draw. */
  acquireLevels(tint: Tint): Levels | null;
  /** For a region with a frame of its own: its placements in one instance. */
  listInnerCopies?(region: Region<DrawLevel>, instance: number): readonly number[];
}

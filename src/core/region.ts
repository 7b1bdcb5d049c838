import type { Box } from './box';
import type { Facing } from './facing';
import type { View } from './view';

/** What selection knows of a level. The renderer adds what it draws. */
export interface SelectableLevel {
  readonly triangles: number;
  /** Blended copies are sorted in every frame, so they cannot be drawn a cell at a time. */
  readonly blended: boolean;
  /** For a heavy level: the same triangles in pieces that are culled one by one. */
  readonly clusters: readonly ClusterRegion[] | null;
}

/** A piece of a level, as a region with that piece as its only level. */
export interface ClusterRegion<Level extends SelectableLevel = SelectableLevel> extends Region<Level> {
  /** Null when its back faces are drawn too. */
  readonly facing: Facing | null;
  /** For a model's interior: the allowance from which it is left out, unless the model is cut open. Else infinite. */
  readonly hiddenFrom: number;
}

/** The index of every cluster. */
export const CLUSTER_INDEX = -1;

/**
 * What a region's thresholds are measured in: model units of error, world units from the camera to the object's
 * origin, or the inverse of coverage. All three grow as a coarser level becomes good enough.
 */
export type Metric = 'error' | 'distance' | 'inverseCoverage';

/** A node of a model's tree as selection walks it. Where there are children, level 0 stands for them. */
export interface Region<Level extends SelectableLevel = SelectableLevel> {
  /** Unique in its tree; the root is 0. */
  readonly index: number;
  readonly bounds: Readonly<Box>;
  readonly radius: number;
  /** For each level, the least allowance at which it may be drawn. Rising, from 0. */
  readonly thresholds: readonly number[];
  /** The same for shadow maps, where they differ. */
  readonly shadowThresholds?: readonly number[];
  readonly levels: readonly Level[];
  /** True for each level that holds only what shows from outside, and so must not be cut open. */
  readonly hollow?: readonly boolean[];
  readonly children: readonly Region<Level>[];
  readonly sourceTriangles: number;
  /** Set when it is streamed. */
  readonly supply?: Supply;
}

/** Knows which levels of a streamed region are at hand. `id` is a placement, and `view` decides which children count. */
export interface Supply {
  /** The memory budget's factor on every limit. */
  readonly errorScale: number;
  /** The nearest level that is as good, where this one has failed or does not suit the style. */
  usableLevel(level: number): number;
  isLoaded(level: number): boolean;
  canDraw(level: number, id: number, view: View): boolean;
  /** What to draw for now. `distance` is in world units. */
  fallback(wanted: number, id: number, view: View, distance: number): number;
  /** True when the region is repeated or has an origin of its own, so that its crowd's inner copies take its place. */
  readonly hasOwnFrame: boolean;
}

export interface Hierarchy<Level extends SelectableLevel = SelectableLevel> {
  readonly root: Region<Level>;
  readonly regionCount: number;
  readonly metric: Metric;
  /** For authored levels: the level that is drawn in place of each, which differs while one is loading. */
  readonly fallbacks: readonly number[] | null;
  /** True while the source is drawn for levels that are being built. */
  readonly provisional: boolean;
}

import type { Box } from '../core/box';
import type { Bake } from './bake';
import type { Primitive } from './source-model';
import type { LevelWalls } from './walls/find-walls';

/**
 * The builder's output: a region of a model with its chain of levels. A lamp is one region. A campus is split in
 * space, and its `children` together replace it where even its finest level is too coarse.
 */
export interface LevelTree {
  /** Holds the region's source and all of its levels, in model units. */
  bounds: Box;
  /** Of a sphere round the centre of `bounds` that holds the same. */
  radius: number;
  /**
   * Finest first, by rising error. A leaf starts with its `source` level. A region with children may have no levels.
   * Two chains are interleaved here, one with bakes and one without: draw from one of them, by `chainOf`.
   */
  levels: Level[];
  children: LevelTree[];
}

/** A mesh level lies within this many times its error of the source, both ways. */
export const MOST_DISTANCE_IN_ERRORS = 2;

export interface Level {
  kind: 'source' | 'mesh' | Bake['kind'];
  /** Model units. The level may be drawn while this is at most `pixelError` pixels on screen. */
  error: number;
  /** The error for shadow maps, where it differs: they show all of a level's surface distance, and none of its colour. */
  shapeError?: number;
  /** At most one for each material. Beside a bake, these are what it could not take in, such as glass. */
  primitives: Primitive[];
  bake?: Bake;
  /** What hides other things in place of the primitives' many triangles. */
  walls?: LevelWalls;
  /** True for a mesh level that a finer bake undercuts. It is drawn only while the bakes cannot be. */
  spare?: boolean;
}

/**
 * The levels to choose from, each cheaper than the one before; none has a smaller error than one of the same chain
 * below it in the tree. The chain without bakes is whole by itself, for when they are out of date.
 */
export function chainOf<Entry extends { kind: string; spare?: boolean }>(
  levels: readonly Entry[],
  withBakes: boolean,
): Entry[] {
  return levels.filter(({ kind, spare }) => (withBakes ? !spare : kind === 'source' || kind === 'mesh'));
}

/** The finest level of each leaf. */
export function listSource({ levels, children }: LevelTree): Primitive[] {
  return children.length > 0 ? children.flatMap(listSource) : levels[0].primitives;
}

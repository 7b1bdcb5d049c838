import type { Box } from '../core/box';
import type { Bake } from './bake';
import type { Primitive } from './source-model';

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
   * Finest first, by rising error; none has a smaller error than a level below it in the tree. A leaf starts with its
   * `source` level. A region with children may have no levels. The levels without a bake are a whole chain by
   * themselves, for when a bake is out of date.
   */
  levels: Level[];
  children: LevelTree[];
}

export interface Level {
  kind: 'source' | 'mesh' | Bake['kind'];
  /** Model units. The level may be drawn while this is at most `pixelError` pixels on screen. */
  error: number;
  /** At most one for each material. Beside a bake, these are what it could not take in, such as glass. */
  primitives: Primitive[];
  bake?: Bake;
}

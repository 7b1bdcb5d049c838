import { DrawList } from './draw-list';
import type { SelectableLevel } from './region';
import { View } from './view';

/**
 * How a selection uses the main view's memory of levels. `commit` applies hysteresis, remembers the result and fades.
 * `trial` finds what `commit` would, without fades, and remembers nothing. `fresh` ignores the memory.
 */
export type Memory = 'commit' | 'trial' | 'fresh';

/** One camera's question to the selector, and its answer. */
export class Selection<Level extends SelectableLevel = SelectableLevel> {
  readonly view = new View();
  readonly list = new DrawList<Level>();
  memory: Memory = 'fresh';
  pixelError = 1;
  hysteresis = 0;
  fadeDuration = 0;
  /** The budgets' factor on every limit. */
  errorScale = 1;
  /** The world's clock, in seconds. */
  now = 0;
  /** Fades that began at or after this time are skipped. */
  skipFadesFrom = Infinity;
  /** True for a render that overrides all materials, in which an impostor would draw nothing. */
  skipsBakes = false;
  /** For a shadow map: the main camera's selection, whose authored levels it follows so that they do not shade each other. */
  shadowOf: Selection<Level> | null = null;
  /** Set once it has met such levels. */
  followsMain = false;
}

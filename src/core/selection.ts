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
  /** For a shadow map: the main camera's selection, whose levels it follows so that they do not shade each other. */
  shadowOf: Selection<Level> | null = null;
  /** Set once its choice has depended on the main view's. */
  followsMain = false;
  /** False for a shadow map whose levels go by its texels alone. */
  shadesFinely = true;
  /** By placement: the number of the last selection that drew it by itself. Only a shadow map asks. */
  private drawnIn = new Uint32Array(0);
  private markedIn = 0;
  /** Counts the times that the list was made. */
  number = 0;

  /** True when its list has that placement, a block's members aside. */
  draws(id: number, capacity: number): boolean {
    const { list, number } = this;
    if (this.markedIn !== number) {
      if (this.drawnIn.length < capacity) this.drawnIn = new Uint32Array(capacity);
      for (let entry = 0; entry < list.length; entry++) this.drawnIn[list.placements[entry]] = number;
      this.markedIn = number;
    }
    return this.drawnIn[id] === number;
  }
}

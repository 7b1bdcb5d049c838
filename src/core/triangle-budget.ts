import type { Selection } from './selection';
import type { Selector } from './selector';

/** The error moves in steps of this factor, so that a view has one answer and does not hunt between two. */
const STEP = 2 ** (1 / 4);
const MOST_STEPS = 96;
/** Detail is given back only when this share of the budget would still be free. */
const HEADROOM = 0.1;

/** Selects the main view within a number of triangles, by raising the error as little as it takes. */
export class TriangleBudget {
  /** Triangles by which even the coarsest levels were over, in the last selection. */
  excess = 0;
  private steps = 0;

  constructor(private readonly selector: Selector) {}

  /** `leastScale` is what other budgets ask for. */
  select(selection: Selection, budget: number, leastScale: number): void {
    const previous = this.steps;
    this.steps = this.excess = 0;
    if (budget < Infinity) this.steps = this.findSteps(selection, budget, leastScale, previous);

    selection.errorScale = leastScale * STEP ** this.steps;
    selection.memory = 'commit';
    selection.skipFadesFrom = Infinity;
    this.selector.select(selection);
    // A fade draws two levels. Skip the ones that start now, and then the rest.
    for (let attempt = 0; attempt < 2 && selection.list.fades > 0 && selection.list.triangles > budget; attempt++) {
      selection.skipFadesFrom = attempt === 0 ? selection.now : -Infinity;
      this.selector.select(selection);
    }
    this.excess = Math.max(0, selection.list.triangles - budget);
  }

  private findSteps(selection: Selection, budget: number, leastScale: number, previous: number): number {
    if (this.count(selection, leastScale, previous) > budget) {
      const least = this.count(selection, leastScale, MOST_STEPS);
      return this.search(selection, leastScale, Math.max(budget, least), previous + 1, MOST_STEPS);
    }
    const roomy = budget * (1 - HEADROOM);
    if (previous === 0 || this.count(selection, leastScale, previous - 1) > roomy) return previous;
    return this.search(selection, leastScale, roomy, 0, previous - 1);
  }

  /** The fewest steps from `low` to `high` that fit `limit`, given that `high` does. */
  private search(selection: Selection, leastScale: number, limit: number, low: number, high: number): number {
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.count(selection, leastScale, middle) <= limit) high = middle;
      else low = middle + 1;
    }
    return high;
  }

  private count(selection: Selection, leastScale: number, steps: number): number {
    selection.errorScale = leastScale * STEP ** steps;
    selection.memory = 'trial';
    this.selector.select(selection);
    return selection.list.triangles;
  }
}

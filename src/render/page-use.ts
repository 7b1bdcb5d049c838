import type { Batch, Packing } from './batch';
import { formOf } from './copies-mesh';
import { FORM_COUNT } from './finish';
import { PageFill, type PoolPage } from './pool-page';

/** What one pass draws from one page. */
export class PageUse {
  usedIn = -1;
  private readonly fills: PageFill[];
  /** A bit for each form in use. */
  private forms = 0;
  /** The fills for each value of `forms`. */
  private readonly choices: PageFill[][] = [];

  constructor(
    readonly page: PoolPage,
    packing: Packing,
  ) {
    this.fills = Array.from({ length: FORM_COUNT }, (_none, form) => new PageFill(form, packing));
    for (let forms = 0; forms < 1 << FORM_COUNT; forms++)
      this.choices.push(this.fills.filter(({ materialIndex }) => forms & (1 << materialIndex)));
  }

  get offered(): PageFill[] {
    return this.choices[this.forms];
  }

  restart(packing: number): void {
    this.usedIn = packing;
    this.forms = 0;
    for (let form = 0; form < FORM_COUNT; form++) {
      this.fills[form].batchCount = 0;
      this.fills[form].version++;
    }
  }

  add(batch: Batch): void {
    const form = formOf(batch.variant);
    const fill = this.fills[form];
    fill.batches[fill.batchCount++] = batch;
    this.forms |= 1 << form;
  }
}

import type { Batch } from './batch';
import { Variant } from './copies-mesh';
import type { Packing } from './packing';
import { PageFill, type PoolPage } from './pool-page';

/** What one pass draws from one page. */
export class PageUse {
  usedIn = -1;
  /** The solid copies, then the fading ones. */
  private readonly fills: PageFill[];
  /** The fills to draw, by a bit for each that has copies. */
  private readonly choices: PageFill[][];

  constructor(
    readonly page: PoolPage,
    packing: Packing,
  ) {
    const [solid, fading] = (this.fills = [new PageFill(0, packing), new PageFill(1, packing)]);
    this.choices = [[], [solid], [fading], this.fills];
  }

  get offered(): PageFill[] {
    return this.choices[Math.sign(this.fills[0].batchCount) + 2 * Math.sign(this.fills[1].batchCount)];
  }

  restart(packing: number): void {
    this.usedIn = packing;
    for (let at = 0; at < this.fills.length; at++) {
      this.fills[at].batchCount = 0;
      this.fills[at].version++;
    }
  }

  add(batch: Batch): void {
    const fill = this.fills[batch.variant & Variant.fading];
    fill.batches[fill.batchCount++] = batch;
  }
}

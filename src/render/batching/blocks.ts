import type { Cell } from '../../core/cell';
import type { Placements } from '../../core/placements';
import { Block } from './block';
import type { PaintedCrowd } from '../draw';

/** The blocks of one world. */
export class Blocks {
  private readonly byCell = new Map<Cell, Block>();

  constructor(private readonly placements: Placements<PaintedCrowd>) {}

  get bytes(): number {
    return [...this.byCell.values()].reduce((sum, block) => sum + block.bytes, 0);
  }

  blockFor(cell: Cell, crowd: PaintedCrowd): Block {
    let block = this.byCell.get(cell);
    if (!block?.isUsable) {
      block?.dispose();
      this.byCell.set(cell, (block = new Block(cell, this.placements, crowd)));
    }
    return block.follow();
  }

  /** Frees the blocks whose cells or models have gone. */
  sweep(): void {
    this.byCell.forEach(this.dropIfOutdated);
  }

  private readonly dropIfOutdated = (block: Block, cell: Cell): void => {
    if (block.isUsable) return;
    block.dispose();
    this.byCell.delete(cell);
  };
}

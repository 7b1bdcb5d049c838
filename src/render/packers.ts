import type { Placements } from '../core/placements';
import type { Selection } from '../core/selection';
import { Blocks } from './blocks';
import type { DrawLevel, PaintedCrowd } from './draw';
import { Packer } from './packer';
import { ShapePools } from './shape-pool';

/** The packers of a world's passes, and the buffers that they share. */
export class Packers {
  readonly pools = new ShapePools();
  readonly blocks: Blocks;
  /** By index. */
  private readonly live: (Packer | undefined)[] = [];

  constructor(private readonly placements: Placements<PaintedCrowd>) {
    this.blocks = new Blocks(placements);
  }

  get bytes(): number {
    return this.live.reduce((sum, packer) => sum + (packer?.bytes ?? 0), this.pools.bytes + this.blocks.bytes);
  }

  create(selection: Selection<DrawLevel>): Packer {
    let index = 0;
    while (this.live[index]) index++;
    return (this.live[index] = new Packer(index, selection, this.placements, this.pools, this.blocks));
  }

  free(packer: Packer): void {
    packer.dispose();
    this.live[packer.index] = undefined;
  }
}

import type { DrawList } from '../../core/draw-list';
import type { Placements } from '../../core/placements';
import type { View } from '../../core/view';
import type { Batches } from '../backend';
import type { DrawLevel, PaintedCrowd } from '../draw';
import { Blocks } from './blocks';
import { Packer } from './packer';
import type { ForEachOther } from './sequence';
import { ShapePools } from './shape-pool';

/** A packer for each of a world's draw lists, and the buffers that they share. */
export class Batcher {
  private readonly pools: ShapePools;
  private readonly blocks: Blocks;
  /** By index. */
  private readonly packers: (Packer | undefined)[] = [];
  private readonly byList = new WeakMap<DrawList, Packer>();

  constructor(
    private readonly placements: Placements<PaintedCrowd>,
    hasMultiDraw: boolean,
    private readonly forEachOther: ForEachOther,
  ) {
    this.pools = new ShapePools(hasMultiDraw);
    this.blocks = new Blocks(placements);
  }

  get bytes(): number {
    return this.packers.reduce((sum, packer) => sum + (packer?.bytes ?? 0), this.pools.bytes + this.blocks.bytes);
  }

  get hasBacklog(): boolean {
    return this.pools.hasBacklog;
  }

  pack(view: View, list: DrawList<DrawLevel>, mayGrowPools: boolean): Batches {
    const packer = this.byList.get(list) ?? this.addPacker(view, list);
    packer.pack(mayGrowPools);
    return packer;
  }

  sweep(): void {
    this.blocks.sweep();
  }

  private addPacker(view: View, list: DrawList<DrawLevel>): Packer {
    let index = 0;
    while (this.packers[index]) index++;
    const forget = (): void => {
      this.packers[index] = undefined;
      this.byList.delete(list);
    };
    const packer = new Packer(
      index,
      { view, list, placements: this.placements },
      this.pools,
      this.blocks,
      this.forEachOther,
      forget,
    );
    this.byList.set(list, (this.packers[index] = packer));
    return packer;
  }
}

import type { Object3D } from 'three';
import { SOLID } from '../../core/dither';
import { MIRRORED, SHEARED } from '../../core/placements';
import { Batch } from './batch';
import type { Blocks } from './blocks';
import { Variant, VARIANT_COUNT } from './copies-mesh';
import { PageUse } from './page-use';
import type { PoolPage } from './pool-page';
import { ShapePools } from './shape-pool';
import type { Batches } from '../backend';
import type { Packing } from './packing';

/** A batch that this many packings in a row have not used gives its buffers back. */
const IDLE_PACKINGS = 600;

/** Turns one draw list into the meshes that draw it. */
export class Packer implements Batches {
  private packings = 0;
  private readonly objects: Object3D[] = [];
  private objectCount = 0;
  private pooledCopies = 0;
  private readonly batches = new Set<Batch>();
  private readonly active: Batch[] = [];
  private activeCount = 0;
  private readonly fills = new WeakMap<PoolPage, PageUse>();
  private readonly pagesInUse: PageUse[] = [];
  private pageCount = 0;

  /** `index` is unique among a world's live packers. */
  constructor(
    private readonly index: number,
    private readonly packing: Packing,
    private readonly pools: ShapePools,
    private readonly blocks: Blocks,
    private readonly onDispose: () => void,
  ) {}

  get bytes(): number {
    let bytes = 0;
    this.batches.forEach((batch) => (bytes += batch.bytes));
    return bytes;
  }

  countDraws(): number {
    const fills = this.pagesInUse.slice(0, this.pageCount).flatMap((use) => use.offered);
    const pooled = this.pools.hasMultiDraw ? fills.length : this.pooledCopies;
    return this.objectCount - this.pageCount + pooled;
  }

  /** `mayGrowPools` must be false while a render is under way. */
  pack(mayGrowPools: boolean): void {
    this.packings++;
    this.objectCount = this.activeCount = this.pageCount = this.pooledCopies = 0;
    for (let entry = 0; entry < this.packing.list.length; entry++) this.sortIntoBatches(entry);

    const { active, pools } = this;
    for (let at = 0; at < this.activeCount; at++) {
      if (!active[at].place && ShapePools.suits(active[at])) pools.apply(active[at]);
    }
    if (mayGrowPools) pools.admit();
    for (let at = 0; at < this.activeCount; at++) {
      if (active[at].place && ShapePools.suits(active[at])) this.addToPage(active[at]);
      else active[at].pack(this.packing, this.show);
    }
    if (this.objects.length !== this.objectCount) this.objects.length = this.objectCount;
    if (this.packings % IDLE_PACKINGS === 0) this.dropIdleBatches(IDLE_PACKINGS);
  }

  offer(): Object3D[] {
    for (let at = 0; at < this.pageCount; at++) this.pagesInUse[at].page.offer(this.pagesInUse[at].offered);
    return this.objects;
  }

  trim(): void {
    this.active.length = this.activeCount;
    this.pagesInUse.length = this.pageCount;
    this.pools.trim();
  }

  dispose(): void {
    this.dropIdleBatches(0);
    this.onDispose();
  }

  private readonly show = (object: Object3D): void => {
    this.objects[this.objectCount++] = object;
  };

  private sortIntoBatches(entry: number): void {
    const { list, placements, view } = this.packing;
    const id = list.placements[entry];
    const crowd = placements.owners[id]!;
    const flags = placements.flags[id];
    const block = list.isBlock[entry] ? list.cells[entry] : null;
    const { draws, firstSlot } = list.levels[entry];
    const shared =
      (flags & SHEARED ? Variant.oneByOne : flags & MIRRORED ? Variant.mirrored : 0) |
      (list.dithers[entry] === SOLID ? 0 : Variant.fading);

    for (let at = 0; at < draws.length; at++) {
      const draw = draws[at];
      if (view.isShadow && !(draw.castShadow || crowd.castShadow)) continue;
      const variant = shared | (draw.receiveShadow || crowd.receiveShadow ? Variant.receivesShadow : 0);
      if (block) {
        this.show(
          this.blocks.blockFor(block, crowd).meshFor(draw, firstSlot + draw.slot, variant, list.dithers[entry]),
        );
        continue;
      }
      const key = this.index * VARIANT_COUNT + variant;
      const batch = (draw.batches[key] as Batch | undefined) ?? new Batch(draw, variant, key, this.batches);
      if (batch.usedIn !== this.packings) {
        batch.usedIn = this.packings;
        batch.count = 0;
        this.active[this.activeCount++] = batch;
      }
      batch.entries[batch.count++] = entry;
    }
  }

  private addToPage(batch: Batch): void {
    const { page } = batch.place!;
    let use = this.fills.get(page);
    if (!use) this.fills.set(page, (use = new PageUse(page, this.packing)));
    if (use.usedIn !== this.packings) {
      use.restart(this.packings);
      this.pagesInUse[this.pageCount++] = use;
      this.show(page);
    }
    use.add(batch);
    this.pooledCopies += batch.count;
  }

  private dropIdleBatches(packings: number): void {
    for (const batch of this.batches) if (this.packings - batch.usedIn >= packings) batch.dispose();
  }
}

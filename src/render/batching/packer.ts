import type { Object3D } from 'three';
import { SOLID } from '../../core/dither';
import { MIRRORED, SHEARED } from '../../core/placements';
import { Batch } from './batch';
import type { Blocks } from './blocks';
import { Variant, VARIANT_COUNT, type RunMesh } from './copies-mesh';
import { BlendedOrder, FlatOrder } from './draw-orders';
import { writeCopy, type Packing } from './packing';
import { PageMesh } from './page-mesh';
import type { PoolPage } from './pool-page';
import { Sequence, type ForEachOther } from './sequence';
import { Series } from './series';
import type { ShapePools } from './shape-pool';
import type { Batches } from '../backend';

/** A batch that this many packings in a row have not used gives its buffers back. */
const IDLE_PACKINGS = 600;

/** Turns one draw list into the meshes that draw it. */
export class Packer implements Batches {
  private packings = 0;
  private fillings = 0;
  /** The pools' version when the meshes were filled; -1 when they are out of date. */
  private filledAt = -1;
  readonly meshes: Object3D[] = [];
  private meshCount = 0;
  private blockCount = 0;

  private readonly batches = new Set<Batch>();
  private readonly active: Batch[] = [];
  private activeCount = 0;
  /** By variant. */
  private readonly pageSeries = new Map<PoolPage, (Series | undefined)[]>();
  private readonly flats: Sequence;
  private readonly blended: Sequence;

  /** `index` is unique among a world's live packers. */
  constructor(
    private readonly index: number,
    private readonly packing: Packing,
    private readonly pools: ShapePools,
    private readonly blocks: Blocks,
    private readonly forEachOther: ForEachOther,
    private readonly onDispose: () => void,
  ) {
    this.flats = new Sequence(new FlatOrder(), packing);
    this.blended = new Sequence(new BlendedOrder(), packing);
  }

  get bytes(): number {
    const series = [...[...this.batches].map(({ instanced }) => instanced), ...[...this.pageSeries.values()].flat()];
    return series.reduce((sum, each) => sum + (each?.bytes ?? 0), 0);
  }

  /** `mayGrowPools` must be false while a render is under way. */
  pack(mayGrowPools: boolean): void {
    const { active, pools, flats, blended } = this;
    this.packings++;
    this.filledAt = -1;
    this.meshCount = this.activeCount = 0;
    for (let entry = 0; entry < this.packing.list.length; entry++) this.sortIntoBatches(entry);
    this.blockCount = this.meshCount;

    for (let at = 0; at < this.activeCount; at++)
      if (!active[at].place && pools.suits(active[at])) pools.apply(active[at]);
    if (mayGrowPools) pools.admit();
    flats.clear();
    blended.clear();
    for (let at = 0; at < this.activeCount; at++) {
      const batch = active[at];
      batch.series = batch.place && pools.suits(batch) ? this.seriesOf(batch.place.page, batch) : batch.instanced;
      this.sequenceOf(batch)?.add(batch);
    }
    if (this.packings % IDLE_PACKINGS === 0) this.dropIdle(IDLE_PACKINGS);
  }

  offer(): Object3D[] {
    const { flats, blended, forEachOther, pools } = this;
    const hasNewFlats = flats.followOthers(forEachOther);
    if (blended.followOthers(forEachOther) || hasNewFlats || this.filledAt !== pools.version) this.fill();
    return this.meshes;
  }

  trim(): void {
    this.active.length = this.activeCount;
    this.flats.trim();
    this.blended.trim();
    for (const page of this.pageSeries.keys()) if (page.places.size === 0) this.dropPage(page);
    this.pools.trim();
  }

  dispose(): void {
    this.dropIdle(0);
    for (const page of this.pageSeries.keys()) this.dropPage(page);
    this.onDispose();
  }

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
      const receives = !view.isShadow && (draw.receiveShadow || crowd.receiveShadow);
      const variant = shared | (receives ? Variant.receivesShadow : 0) | (draw.isThickGlass ? Variant.oneByOne : 0);
      if (block) {
        const mesh = this.blocks
          .blockFor(block, crowd)
          .meshFor(draw, firstSlot + draw.slot, variant, list.dithers[entry]);
        this.meshes[this.meshCount++] = mesh;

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

  /** Null where the order does not show. */
  private sequenceOf({ draw }: Batch): Sequence | null {
    return this.packing.view.isShadow ? null : draw.isBlended ? this.blended : draw.isFlat ? this.flats : null;
  }

  private seriesOf(page: PoolPage, { variant, draw }: Batch): Series {
    const byVariant = this.pageSeries.get(page) ?? this.pageSeries.set(page, []).get(page)!;
    // A flat mesh gets a material of its own, so it serves no solids.
    return (byVariant[variant + (draw.isFlat && !this.packing.view.isShadow ? VARIANT_COUNT : 0)] ??= new Series(
      (room) => new PageMesh(page, variant, room),
    ));
  }

  private fill(): void {
    const { active, meshes } = this;
    this.fillings++;
    this.filledAt = this.pools.version;
    this.meshCount = this.blockCount;

    for (let at = 0; at < this.activeCount; at++)
      if (!this.sequenceOf(active[at])) active[at].series.count += active[at].count;
    for (let at = 0; at < this.activeCount; at++) if (!this.sequenceOf(active[at])) this.fillInAnyOrder(active[at]);
    this.flats.fill(this.fillings, this.show);
    this.blended.fill(this.fillings, this.show);
    if (meshes.length !== this.meshCount) meshes.length = this.meshCount;
  }

  private fillInAnyOrder(batch: Batch): void {
    const { series, entries, count } = batch;
    const isOneByOne = (batch.variant & Variant.oneByOne) !== 0;
    for (let at = 0; at < count; at++) {
      const size = isOneByOne ? 1 : series.count;
      const mesh = (series.mesh ??= series.take(size, this.fillings));
      writeCopy(this.packing, batch, entries[at], mesh, series.written++);
      if (series.written < size) continue;
      this.show(mesh, size);
      series.count = series.written = 0;
      series.mesh = null;
    }
  }

  private readonly show = (mesh: RunMesh, count: number): void => {
    mesh.commit(count);
    this.meshes[this.meshCount++] = mesh;
  };

  private dropIdle(packings: number): void {
    for (const batch of this.batches) if (this.packings - batch.usedIn >= packings) batch.dispose();
  }

  private dropPage(page: PoolPage): void {
    for (const series of this.pageSeries.get(page)!) series?.dispose();
    this.pageSeries.delete(page);
  }
}

import type { Material, Object3D } from 'three';
import { CenteredBox } from '../../core/centered-box';
import { Snapshot } from '../../core/snapshot';
import type { Batch } from './batch';
import { Variant, type RunMesh } from './copies-mesh';
import type { DrawOrder, Rank } from './draw-orders';
import { writeCopy, type Packing } from './packing';
import { ScreenLayers } from './screen-layers';
import type { Series } from './series';

/** Visits what three draws itself in the world's scene, once for each of its materials. */
export type ForEachOther = (visit: (object: Object3D, material: Material) => void) => void;

/** A copy; or, with no batch, something that three draws itself. */
interface Item extends Rank {
  batch: Batch | null;
  entry: number;
  /** The next in its run. */
  next: Item | null;
}

/** Copies that one call draws. */
interface Run {
  series: Series;
  layer: number;
  count: number;
  first: Item;
  last: Item;
  /** The series' run before it. */
  earlier: Run | null;
}

/** Between the keys of two runs: far less than lies between two things that are apart, and far more than rounding. */
const KEY_STEP = 1e-7;

const box = new CenteredBox();
const layers = new ScreenLayers();

/**
 * Draws copies in one of three's orders, in few calls. They are sorted among all that three draws itself. Between two of
 * those, copies that do not overlap on screen change places to join a run.
 */
export class Sequence {
  private readonly items: Item[] = [];
  private readonly sorted: Item[] = [];
  private copyCount = 0;
  private count = 0;
  private isOneRank = true;
  private readonly others = new Snapshot();
  private readonly spareRuns: Run[] = [];
  private readonly runs: Run[] = [];

  constructor(
    private readonly order: DrawOrder,
    private readonly packing: Packing,
  ) {}

  clear(): void {
    this.order.follow(this.packing.view);
    this.count = this.copyCount = 0;
    this.isOneRank = true;
  }

  add(batch: Batch): void {
    for (let at = 0; at < batch.count; at++) {
      const item = this.nextItem(batch, batch.entries[at]);
      this.order.rankCopy(this.packing, batch.draw, item.entry, item);
      this.isOneRank &&= item.key === this.items[0].key;
      this.copyCount = ++this.count;
    }
  }

  /** Tells whether they have changed places. */
  followOthers(forEachOther: ForEachOther): boolean {
    this.count = this.copyCount;
    if (!this.isOneRank) forEachOther(this.addOther);
    return this.others.end();
  }

  /** `show` gets each mesh once it is full. */
  fill(filling: number, show: (mesh: RunMesh, count: number) => void): void {
    const { sorted, count } = this;
    if (count === 0) return;
    sorted.length = count;
    for (let at = 0; at < count; at++) sorted[at] = this.items[at];
    sorted.sort(compareRanks);
    layers.follow(this.packing.view);
    for (let start = 0, end = 0; start < count; start = ++end) {
      while (end < count && sorted[end].batch) end++;
      if (end === start) continue;
      this.formRuns(start, end);
      // Just after the first copy's own key, unless that would pass the next thing of three's.
      const lastKey = end < count ? sorted[end].key : Infinity;
      this.fillRuns(Math.min(sorted[start].key, lastKey - (this.runs.length + 1) * KEY_STEP), filling, show);
    }
  }

  /** Lets go of what earlier lists pointed at. */
  trim(): void {
    this.items.length = this.count;
    this.sorted.length = this.spareRuns.length = 0;
  }

  private nextItem(batch: Batch | null, entry: number): Item {
    const item = (this.items[this.count] ??= { key: 0.5, tie: 0, batch, entry, next: null });
    item.batch = batch;
    item.entry = entry;
    return item;
  }

  private readonly addOther = (object: Object3D, material: Material): void => {
    const item = this.nextItem(null, 0);
    if (!this.order.rankOther(object, material, item)) return;
    this.others.note(item.key);
    this.count++;
  };

  private formRuns(start: number, end: number): void {
    const { sorted, runs } = this;
    const { placements, list } = this.packing;
    let isOneGroup = true;
    for (let at = start; isOneGroup && at < end; at++)
      isOneGroup = groupOf(sorted[at].batch!) === sorted[start].batch!.series.id;
    layers.clear();
    for (let at = start; at < end; at++) {
      const item = sorted[at];
      const batch = item.batch!;
      const layer = isOneGroup
        ? 0
        : layers.add(box.setPlaced(placements, list.placements[item.entry], batch.draw.shape.bounds), groupOf(batch));
      this.join(item, batch, layer);
    }
    for (let at = 0; at < runs.length; at++) runs[at].series.lastRun = null;
    if (runs.length > 1) runs.sort(compareLayers);
  }

  private join(item: Item, { series, variant }: Batch, layer: number): void {
    const latest = series.lastRun as Run | null;
    let run = variant & Variant.oneByOne ? null : latest;
    while (run && run.layer !== layer) run = run.earlier;
    item.next = null;
    if (run) run.last.next = item;
    else {
      run = this.spareRuns.pop() ?? ({} as Run);
      run.series = series;
      run.layer = layer;
      run.count = 0;
      run.first = item;
      run.earlier = latest;
      this.runs.push((series.lastRun = run));
    }
    run.last = item;
    run.count++;
  }

  private fillRuns(firstKey: number, filling: number, show: (mesh: RunMesh, count: number) => void): void {
    const { runs } = this;
    for (let at = 0; at < runs.length; at++) {
      const { series, count, first } = runs[at];
      const mesh = series.take(count, filling);
      for (let item: Item | null = first, copy = 0; item; item = item.next)
        writeCopy(this.packing, item.batch!, item.entry, mesh, copy++);
      this.order.place(mesh, firstKey + (at + 1) * KEY_STEP, first.batch!.draw);
      show(mesh, count);
    }
    while (runs.length > 0) this.spareRuns.push(runs.pop()!);
  }
}

/** three draws all back faces of a run before its front faces, so two-sided copies that overlap cannot share one. */
function groupOf({ draw, variant, series }: Batch): number {
  return draw.hasTwoPasses || variant & Variant.oneByOne ? 0 : series.id;
}

function compareRanks(a: Item, b: Item): number {
  return a.key < b.key ? -1 : a.key > b.key ? 1 : a.tie - b.tie;
}

function compareLayers(a: Run, b: Run): number {
  return a.layer - b.layer;
}

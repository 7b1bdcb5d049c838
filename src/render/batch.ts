import { Matrix4, Vector3, type Object3D } from 'three';
import type { DrawList } from '../core/draw-list';
import type { Placements } from '../core/placements';
import { BYTES_PER_COPY, CopiesMesh, Variant } from './copies-mesh';
import { DITHER_ELEMENT, DITHER_UNIT } from './dither-shader';
import { isBlended, type Draw, type DrawLevel, type PaintedCrowd } from './draw';
import { writeColor, writeMatrix } from './instance-data';
import type { PoolPlace } from './shape-pool';

/** Up to this many blended copies are meshes of their own, which three sorts among all others. */
const MOST_BLENDED_SINGLES = 512;

/** What a batch reads its copies from, and where its meshes go. */
export interface Packing {
  readonly placements: Placements<PaintedCrowd>;
  readonly list: DrawList<DrawLevel>;
  /** Matrices are stored relative to this. */
  readonly origin: Vector3;
  show(object: Object3D): void;
}

const IDENTITY = new Matrix4();
const point = new Vector3();

/** The copies of one draw that one pass shows in one variant. */
export class Batch {
  /** Indices into the draw list; only the first `count` are in use. */
  readonly entries: number[] = [];
  count = 0;
  /** The pass's last packing that used it. */
  usedIn = -1;
  /** Where its shape lies in a shared buffer, once it does. */
  place: PoolPlace | null = null;
  readonly blended: boolean;
  private together: CopiesMesh | null = null;
  private readonly singles: CopiesMesh[] = [];

  constructor(
    readonly draw: Draw,
    readonly variant: number,
    private readonly key: number,
    private readonly siblings: Set<Batch>,
  ) {
    this.blended = isBlended(draw);
    draw.batches[key] = this;
    siblings.add(this);
  }

  get bytes(): number {
    return ((this.together?.instanceMatrix.count ?? 0) + this.singles.length) * BYTES_PER_COPY;
  }

  get isDisposed(): boolean {
    return !this.siblings.has(this);
  }

  pack(packing: Packing): void {
    if (this.variant & Variant.oneByOne || (this.blended && this.count <= MOST_BLENDED_SINGLES)) {
      for (let at = 0; at < this.count; at++) this.packSingle(packing, at);
      return;
    }
    if (this.blended) this.sortFarToNear(packing);
    this.packTogether(packing);
  }

  dispose(): void {
    this.together?.dispose();
    for (const single of this.singles) single.dispose();
    this.draw.batches[this.key] = undefined;
    this.siblings.delete(this);
  }

  private packTogether(packing: Packing): void {
    const { placements, list, origin } = packing;
    const { count, entries, draw } = this;
    if (!this.together || this.together.colors.length < count * 3) {
      this.together?.dispose();
      this.together = CopiesMesh.withRoomFor(Math.ceil(count * 1.5), draw, this.variant);
    }
    const mesh = this.together;
    const { matrices, colors } = mesh;
    const signX = this.variant & Variant.mirrored ? -1 : 1;
    for (let at = 0; at < count; at++) {
      const entry = entries[at];
      writeMatrix(placements, list.placements[entry], origin, signX, list.dithers[entry], matrices, at * 16);
      writeColor(
        placements,
        list.placements[entry],
        list.levels[entry].firstSlot + draw.slot,
        draw.tint,
        colors,
        at * 3,
      );
    }
    mesh.matrixWorld.makeScale(signX, 1, 1).setPosition(origin);
    mesh.boundingSphere.center.fromArray(matrices, 12);
    mesh.commit(count);
    packing.show(mesh);
  }

  private packSingle(packing: Packing, at: number): void {
    const { placements, list } = packing;
    const { draw } = this;
    const entry = this.entries[at];
    const mesh = (this.singles[at] ??= CopiesMesh.withRoomFor(1, draw, this.variant));
    if (!mesh.geometry.boundingSphere) mesh.geometry.computeBoundingSphere();
    mesh.boundingSphere.copy(mesh.geometry.boundingSphere!);
    placements.getMatrix(list.placements[entry], mesh.matrixWorld);
    IDENTITY.toArray(mesh.matrices);
    mesh.matrices[DITHER_ELEMENT] = list.dithers[entry] * DITHER_UNIT;
    writeColor(placements, list.placements[entry], list.levels[entry].firstSlot + draw.slot, draw.tint, mesh.colors, 0);
    mesh.commit(1);
    packing.show(mesh);
  }

  private sortFarToNear({ placements, list, origin }: Packing): void {
    const distanceSquared = (entry: number): number => {
      const id = list.placements[entry];
      return point
        .set(placements.center(id, 0), placements.center(id, 1), placements.center(id, 2))
        .distanceToSquared(origin);
    };
    this.entries.length = this.count;
    this.entries.sort((a, b) => distanceSquared(b) - distanceSquared(a));
  }
}

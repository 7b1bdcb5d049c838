import { Matrix4, Vector3, type Object3D } from 'three';
import { BYTES_PER_COPY, CopiesMesh, Variant } from './copies-mesh';
import { DITHER_ELEMENT, DITHER_UNIT, writeColor, writeMatrix } from './instance-data';
import type { Draw } from '../draw';
import type { Packing } from './packing';
import type { PoolPlace } from './pool-page';

/** Up to this many blended copies are meshes of their own, which three sorts among all others. */
const MOST_BLENDED_SINGLES = 512;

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
    this.blended = draw.isBlended;
    draw.batches[key] = this;
    siblings.add(this);
  }

  get bytes(): number {
    return ((this.together?.instanceMatrix.count ?? 0) + this.singles.length) * BYTES_PER_COPY;
  }

  get isDisposed(): boolean {
    return !this.siblings.has(this);
  }

  pack(packing: Packing, show: (mesh: Object3D) => void): void {
    if (this.variant & Variant.oneByOne || (this.blended && this.count <= MOST_BLENDED_SINGLES)) {
      for (let at = 0; at < this.count; at++) show(this.packSingle(packing, at));
      return;
    }
    if (this.blended) this.sortFarToNear(packing);
    show(this.packTogether(packing));
  }

  dispose(): void {
    this.together?.dispose();
    for (const single of this.singles) single.dispose();
    this.draw.batches[this.key] = undefined;
    this.siblings.delete(this);
  }

  private packTogether({ placements, list, view: { eye: origin } }: Packing): Object3D {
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
    return mesh;
  }

  private packSingle({ placements, list }: Packing, at: number): Object3D {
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
    return mesh;
  }

  private sortFarToNear({ placements, list, view }: Packing): void {
    const distanceSquared = (entry: number): number => {
      const id = list.placements[entry];
      return point
        .set(placements.center(id, 0), placements.center(id, 1), placements.center(id, 2))
        .distanceToSquared(view.eye);
    };
    this.entries.length = this.count;
    this.entries.sort((a, b) => distanceSquared(b) - distanceSquared(a));
  }
}

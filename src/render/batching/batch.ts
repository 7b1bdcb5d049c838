import type { Draw } from '../draw';
import { CopiesMesh } from './copies-mesh';
import type { PoolPlace } from './pool-page';
import { Series } from './series';

/** The copies of one draw that one pass shows in one variant. */
export class Batch {
  /** Indices into the draw list; only the first `count` are in use. */
  readonly entries: number[] = [];
  count = 0;
  /** The pass's last packing that used it. */
  usedIn = -1;
  /** Where its shape lies in a shared buffer, once it does. */
  place: PoolPlace | null = null;
  readonly instanced = new Series((room) => CopiesMesh.withRoomFor(room, this.draw, this.variant));
  /** What draws it now: that one, or its page's. */
  series = this.instanced;

  constructor(
    readonly draw: Draw,
    readonly variant: number,
    private readonly key: number,
    private readonly siblings: Set<Batch>,
  ) {
    draw.batches[key] = this;
    siblings.add(this);
  }

  get isDisposed(): boolean {
    return !this.siblings.has(this);
  }

  dispose(): void {
    this.instanced.dispose();
    this.draw.batches[this.key] = undefined;
    this.siblings.delete(this);
  }
}

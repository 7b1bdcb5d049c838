import { BYTES_PER_COPY, type RunMesh } from './copies-mesh';

/** Room to spare in a new mesh. */
const GROWTH = 1.5;
/** A page's textures are uploaded whole, so a mesh that has become far too large is replaced. */
const MOST_SLACK = 4;
const SMALL_CAPACITY = 256;

let seriesCount = 0;

/** Meshes that draw alike. Copies that have the same series can be drawn by one call. */
export class Series {
  /** The pass's last filling that used it. */
  usedIn = -1;
  /** Above 0. */
  readonly id = ++seriesCount;
  /** These are for whoever is filling it. */
  count = 0;
  written = 0;
  mesh: RunMesh | null = null;
  lastRun: object | null = null;
  private readonly meshes: RunMesh[] = [];
  private taken = 0;

  constructor(private readonly create: (room: number) => RunMesh) {}

  get bytes(): number {
    return this.meshes.reduce((sum, { capacity }) => sum + capacity * BYTES_PER_COPY, 0);
  }

  /** One that this filling has not used yet, with room for `count` copies. */
  take(count: number, filling: number): RunMesh {
    const { meshes } = this;
    if (this.usedIn !== filling) this.taken = 0;
    this.usedIn = filling;
    const at = this.taken++;
    const capacity = meshes[at]?.capacity ?? 0;
    if (capacity >= count && capacity <= MOST_SLACK * count + SMALL_CAPACITY) return meshes[at];
    meshes[at]?.dispose();
    return (meshes[at] = this.create(Math.floor(count * GROWTH)));
  }

  dispose(): void {
    for (const mesh of this.meshes.splice(0)) mesh.dispose();
  }
}

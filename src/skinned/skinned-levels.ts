import type { SkinnedMesh } from 'three';
import { SharedPool } from '../core/shared-pool';
import type { SlicedJobs, Steps } from '../core/sliced-jobs';
import { bufferOf, type AnyAttribute } from '../graph/watch/attributes';
import { IS_DEFORMED, type MeshWatch, type Run } from '../graph/watch/mesh-watch';
import type { Backend } from '../render/backend';
import type { WorkerPool } from '../worker/worker-pool';
import { hashSkinned, readSkinned } from './read-skinned';
import { SkinnedBuild } from './skinned-build';

/** A world's builds, by a hash of vertices and bones. */
export class SkinnedBuilds extends SharedPool<number, SkinnedBuild> {
  constructor(
    readonly jobs: SlicedJobs,
    private readonly workers: WorkerPool,
    private readonly backend: Backend,
  ) {
    super();
  }

  *acquireFor(watch: MeshWatch): Steps<SkinnedBuild> {
    const key = yield* hashSkinned(watch);
    const shape = this.find(key) ? null : yield* readSkinned(watch);
    return this.acquire(key, () => new SkinnedBuild(watch, shape!, this.workers, this.backend));
  }
}

/** Keeps hold of the build that suits one skinned or morphed mesh. */
export class SkinnedLevels {
  private held: SkinnedBuild | null = null;
  private job: Steps | null = null;
  /** What the build is for. The watch lists its runs anew whenever the geometry or the materials change. */
  private runs: readonly Run[] | null = null;
  private skeleton: unknown;
  private skinEdits = 0;

  constructor(
    private readonly watch: MeshWatch,
    private readonly builds: SkinnedBuilds,
    private readonly onFound: () => void,
  ) {}

  /** Call before each render. Null while the build is being looked for, and when the mesh can have none. */
  follow(): SkinnedBuild | null {
    const { watch } = this;
    const { skeleton, geometry } = watch.mesh as SkinnedMesh;
    const { skinIndex, skinWeight } = geometry.attributes;
    const isBound = !('isSkinnedMesh' in watch.mesh) || (skeleton && skinIndex && skinWeight);
    // No pose of the trials shows what colour targets paint.
    const runs = watch.refusal === IS_DEFORMED && isBound && !geometry.morphAttributes.color ? watch.runs : null;
    const skinEdits = countEdits(skinIndex) + countEdits(skinWeight);
    if (runs !== this.runs || skeleton !== this.skeleton || skinEdits !== this.skinEdits) {
      this.runs = runs;
      this.skeleton = skeleton;
      this.skinEdits = skinEdits;
      if (this.job) this.builds.jobs.cancel(this.job);
      if (runs) this.builds.jobs.add((this.job = this.findBuild()));
      else this.hold(null);
    }
    return this.job ? null : this.held;
  }

  dispose(): void {
    if (this.job) this.builds.jobs.cancel(this.job);
    this.hold(null);
  }

  /** The last build is held meanwhile, as it may be the one. */
  private *findBuild(): Steps {
    this.hold(yield* this.builds.acquireFor(this.watch));
    this.onFound();
  }

  private hold(build: SkinnedBuild | null): void {
    if (this.held) this.builds.release(this.held);
    this.held = build;
    this.job = null;
  }
}

function countEdits(attribute: AnyAttribute | undefined): number {
  return attribute ? bufferOf(attribute).version : 0;
}

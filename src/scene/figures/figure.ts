import type { SkinnedMesh } from 'three';
import type { SharedPool } from '../../core/shared-pool';
import type { Steps } from '../../core/sliced-jobs';
import type { Library } from '../models/library';
import type { Owner } from '../placing/owner';
import { bufferOf } from '../watch/attributes';
import { IS_DEFORMED, type MeshWatch, type Run } from '../watch/mesh-watch';
import type { NodeWatch } from '../watch/node-watch';
import { FigureBuild } from './figure-build';
import { PlacedFigure } from './placed-figure';
import { hashFigure, readFigure } from './read-figure';

/** One component's use of one skinned or morphed mesh. Until its levels are at hand, three draws it as it is. */
export class Figure {
  placed: PlacedFigure | null = null;
  private build: FigureBuild | null = null;
  private job: Steps | null = null;
  /** What the build is for. The watch lists its runs anew whenever the geometry or the materials change. */
  private runs: readonly Run[] | null = null;
  private skeleton: unknown;
  private skinEdits = 0;

  constructor(
    private readonly node: NodeWatch,
    private readonly owner: Owner,
    private readonly builds: SharedPool<number, FigureBuild>,
    private readonly library: Library,
  ) {}

  /** Call before each render. */
  follow(): void {
    const { node, owner } = this;
    const watch = node.mesh!;
    const { skeleton, geometry } = watch.mesh as SkinnedMesh;
    const { skinIndex, skinWeight } = geometry.attributes;
    const isBound = !('isSkinnedMesh' in watch.mesh) || (skeleton && skinIndex && skinWeight);
    // No pose of the trials shows what colour targets paint.
    const runs = watch.refusal === IS_DEFORMED && isBound && !geometry.morphAttributes.color ? watch.runs : null;
    const skinEdits = countEdits(skinIndex) + countEdits(skinWeight);
    if (runs !== this.runs || skeleton !== this.skeleton || skinEdits !== this.skinEdits) {
      this.stop();
      this.runs = runs;
      this.skeleton = skeleton;
      this.skinEdits = skinEdits;
      if (runs) owner.world.workshop.jobs.add((this.job = this.findBuild(watch)));
      else this.use(null);
    }
    if (this.job) return;
    if (this.build?.failure) owner.fail(this.build.failure);
    if (this.build?.rig) (this.placed ??= new PlacedFigure(node, this.build, owner)).followPose();
  }

  dispose(): void {
    this.stop();
    this.use(null);
  }

  /** The last build is held meanwhile, as it may be the one. */
  private *findBuild(watch: MeshWatch): Steps {
    const { builds, owner } = this;
    const key = yield* hashFigure(watch);
    const shape = builds.find(key) ? null : yield* readFigure(watch);
    this.use(builds.acquire(key, () => new FigureBuild(watch, shape!, owner.world, this.library)));
    this.job = null;
    owner.wake();
  }

  private use(build: FigureBuild | null): void {
    if (this.build) this.builds.release(this.build);
    this.build = build;
  }

  private stop(): void {
    if (this.job) this.owner.world.workshop.jobs.cancel(this.job);
    this.placed?.dispose();
    this.job = this.placed = null;
  }
}

function countEdits(attribute: Parameters<typeof bufferOf>[0] | undefined): number {
  return attribute ? bufferOf(attribute).version : 0;
}

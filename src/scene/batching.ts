import type { Raycaster } from 'three';
import { Packers } from '../render/packers';
import { findLevelErrors } from './models/level-errors';
import { Library } from './models/library';
import { WorkerPool } from './models/worker-pool';
import { castAtBatches } from './picking/cast-at-batches';
import type { KeepHits } from './picking/cast-ray';
import { RayTrees } from './picking/ray-trees';
import type { Owner } from './placing/owner';
import { Wardrobe } from './placing/wardrobe';
import type { Bundle } from './template/bundle';
import type { Piece } from './template/piece';
import { Planner } from './template/planner';
import type { Template } from './template/template';
import type { World } from './world';

/**
 * All that merges a world's meshes, builds their levels and draws them in batches. It is a script of its own, and this
 * is the one way in. Until it has come every mesh is loose, as it is while it waits to be merged.
 */
export class Batching {
  readonly library: Library;
  private readonly packers: Packers;
  private readonly rayTrees: RayTrees;

  constructor(private readonly world: World) {
    this.library = new Library(world, new WorkerPool(world.options, world.workshop.jobs, () => world.requestFrame()));
    this.packers = world.views.passes.packers = new Packers(world.population.placements);
    this.rayTrees = new RayTrees(world.workshop.jobs, this.library.workers);
  }

  get bytes(): number {
    return this.library.bytes + this.packers.bytes;
  }

  /** Builds that are waiting or under way. */
  get pending(): number {
    return this.library.workers.size;
  }

  /** True when the next frame would take fewer draws. */
  get hasBacklog(): boolean {
    return this.packers.pools.hasBacklog;
  }

  createPlanner(template: Template): Planner {
    return new Planner(template, this.world.workshop.jobs, this.library);
  }

  createWardrobe(piece: Piece, owner: Owner): Wardrobe {
    return new Wardrobe(piece, owner, this.library);
  }

  /** The errors of authored levels. Null until they have been merged and measured. */
  measureLevels(bundles: readonly Bundle[]): number[] | null {
    if (bundles.length === 0 || !bundles.every(({ isReady }) => isReady)) return null;
    const models = bundles.map(({ model }) => model);
    return findLevelErrors(models, this.library.workers);
  }

  castRay(owner: Owner, raycaster: Raycaster, keep: KeepHits): void {
    castAtBatches(owner, raycaster, this.rayTrees, keep);
  }
}

import { SOLID } from '../../core/dither';
import type { DrawList } from '../../core/draw-list';
import type { Population } from '../../core/population';
import type { SlicedJobs } from '../../core/sliced-jobs';
import type { NodeWatch } from '../../graph/watch/node-watch';
import type { Backend } from '../../render/backend';
import { LevelSwapper } from '../../skinned/level-swapper';
import { PosedLevel } from '../../skinned/skinned-build';
import { SkinnedBuilds, SkinnedLevels } from '../../skinned/skinned-levels';
import type { MaterialOverrides } from '../../style/material-overrides';
import type { WorkerPool } from '../../worker/worker-pool';
import type { Component } from '../handle/component';
import type { Crowd } from './crowd';
import type { LooseThings } from './loose-things';
import { PlacedSkinned } from './placed-skinned';

/** A world's skinned and morphed meshes. They stay loose, and selection chooses which triangles three draws. */
export class SkinnedMeshes {
  readonly builds: SkinnedBuilds;
  readonly swapper = new LevelSwapper();
  private readonly all = new Set<PlacedSkinned>();

  constructor(
    private readonly population: Population<Crowd>,
    jobs: SlicedJobs,
    workers: WorkerPool,
    backend: Backend,
  ) {
    this.builds = new SkinnedBuilds(jobs, workers, backend);
  }

  get bytes(): number {
    return [...this.builds.values()].reduce((sum, build) => sum + build.bytes, 0);
  }

  /** Each takes a draw for each of its materials. */
  countDraws({ levels, length }: DrawList): number {
    return levels.slice(0, length).reduce((sum, level) => sum + (level instanceof PosedLevel ? level.runCount : 0), 0);
  }

  add(node: NodeWatch, component: Component, loose: LooseThings): PlacedSkinned {
    const levels = new SkinnedLevels(node.mesh!, this.builds, () => component.user.wake());
    const placed = new PlacedSkinned(node, levels, component, loose, this.population, () => this.all.delete(placed));
    this.all.add(placed);
    return placed;
  }

  /** Call before each render, once the components are up to date. */
  follow(): void {
    this.all.forEach(follow);
  }

  /** Gives each mesh the levels that a list has for it, until the swapper restores it. */
  apply(list: DrawList, overrides: MaterialOverrides): void {
    if (this.all.size === 0) return;
    const { owners, instances } = this.population.placements;
    this.all.forEach(this.addToSwapper);
    for (let entry = 0; entry < list.length; entry++) {
      const level = list.levels[entry];
      if (!(level instanceof PosedLevel)) continue;
      const id = list.placements[entry];
      const { meshes, materialNumbers } = owners[id]!.placeable as PlacedSkinned;
      const mesh = meshes[instances[id]];
      if (list.dithers[entry] !== SOLID) overrides.apply(mesh, { dither: list.dithers[entry] });
      this.swapper.choose(mesh, level.number, materialNumbers);
    }
    this.swapper.apply();
  }

  private readonly addToSwapper = ({ meshes, build }: PlacedSkinned): void => {
    for (let copy = 0; build && copy < meshes.length; copy++) this.swapper.add(meshes[copy], build.geometry);
  };
}

const follow = (placed: PlacedSkinned): void => placed.follow();

import type { Matrix4, Texture } from 'three';
import { Hasher, identityOf } from '../../core/hasher';
import { SharedPool, type Disposable } from '../../core/shared-pool';
import type { Slot } from '../../graph/merge';
import type { Model } from '../../graph/model';
import { readShadowBits } from '../../graph/watch/shadow-bits';
import type { Backend } from '../../render/backend';
import type { WorkerPool } from '../../worker/worker-pool';
import type { LevelSource } from '../level-source';
import { BillboardSource } from './billboard';
import type { Build } from './build';
import { Builds, hashPaint, type BuildOrder } from './builds';
import { BuiltSource } from './built-source';

export interface SourceLease {
  readonly source: LevelSource;
  release(): void;
}

/** The sources of a world's merged models. All who want the same share one, and so share its draws. */
export class BuiltSources {
  private readonly sources = new SharedPool<number, LevelSource & Disposable>();
  private readonly builds = new Map<Model, Builds>();
  private readonly modelsToSweep = new Set<Model>();

  constructor(
    private readonly workers: WorkerPool,
    private readonly backend: Backend,
  ) {}

  get bytes(): number {
    return [...this.builds.values()]
      .flatMap((builds) => [...builds.values()])
      .reduce((sum, { weight }) => sum + weight.bytes, 0);
  }

  /**
   * Finds the best levels at hand, and asks for those that would suit the order exactly. With `isStyled`, an impostor
   * alone will not do, as it has no meshes to style.
   */
  acquire(model: Model, order: BuildOrder, isStyled: boolean): SourceLease {
    if (!this.builds.has(model)) this.builds.set(model, new Builds(model, this.workers, this.backend));
    const builds = this.builds.get(model)!;
    const releaseBuild = (build: Build | null): void => {
      if (build) builds.release(build);
      this.modelsToSweep.add(model);
    };
    const paintKey = hashPaint(order);
    const wanted = builds.acquireFor(order, paintKey);
    const fits = wanted?.root && (wanted.origin.hasLevels || !isStyled);
    const build = fits ? builds.retain(wanted) : builds.acquireFallback(order, paintKey);
    const { origin } = build;
    const state = {
      hasBakes: paintKey !== null && origin.paintKey === paintKey,
      isProvisional: !origin.hasLevels && !!wanted && !wanted.root,
      lostParts: Uint32Array.from([...order.omitted].filter((part) => !origin.omitted.has(part))).sort(),
    };

    const key = new Hasher()
      .add(identityOf(build))
      .add(+state.hasBakes)
      .add(+state.isProvisional)
      .addAll(state.lostParts);
    for (const slot of order.slots) key.add(slot.material.drawKey).add(readShadowBits(slot));
    const source = this.sources.acquire(
      key.digest(),
      () => new BuiltSource(model, builds.retain(build), order.slots, state, () => releaseBuild(build)),
    );
    builds.release(build);
    const release = (): void => {
      this.sources.release(source);
      releaseBuild(wanted);
    };
    return { source, release };
  }

  /** Null until its shader has come; `onEnd` is then called. */
  acquireBillboard(map: Texture, matrix: Matrix4, slot: Slot, onEnd: () => void): SourceLease | null {
    const bakes = this.backend.bakes?.want(onEnd);
    if (!bakes) return null;
    const key = new Hasher().add(identityOf(map)).addAll(matrix.elements).add(readShadowBits(slot)).digest();
    const source = this.sources.acquire(key, () => new BillboardSource(map, matrix, slot, bakes));
    return { source, release: () => this.sources.release(source) };
  }

  /** Frees what nobody uses any more. Not during a render. */
  sweep(): void {
    this.sources.sweep();
    if (this.modelsToSweep.size === 0) return;
    for (const model of this.modelsToSweep) {
      this.builds.get(model)?.sweep();
      if (this.builds.get(model)?.size === 0) this.builds.delete(model);
    }
    this.modelsToSweep.clear();
  }
}

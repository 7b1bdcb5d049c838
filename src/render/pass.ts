import type { Object3D } from 'three';
import type { DrawList } from '../core/draw-list';
import type { Placements } from '../core/placements';
import { Selection } from '../core/selection';
import type { DrawLevel, PaintedCrowd } from './draw';
import type { Packer } from './packer';
import type { Passes } from './passes';

const NO_MESHES: Object3D[] = [];

/** One camera's or one light's selection, and the meshes that draw it. */
export class Pass {
  readonly selection = new Selection<DrawLevel>();
  /** The world's version when it was last selected. */
  selectedAt = -1;
  /** How many selections the main view had made by then. */
  followedAt = -1;
  /** The last frame that rendered it. */
  usedAt = 0;
  packings = 0;
  private packer: Packer | undefined;

  constructor(
    readonly placements: Placements<PaintedCrowd>,
    private readonly passes: Passes,
  ) {}

  get list(): DrawList<DrawLevel> {
    return this.selection.list;
  }

  countDraws(hasMultiDraw: boolean): number {
    return this.packer?.countDraws(hasMultiDraw) ?? 0;
  }

  /** Turns the selection into meshes. `mayGrowPools` must be false while a render is under way. */
  pack(mayGrowPools: boolean): void {
    this.packings++;
    this.packer ??= this.passes.packers?.create(this.selection);
    this.packer?.pack(mayGrowPools);
  }

  /** The meshes for the traversal that is about to start. */
  offer(): Object3D[] {
    return this.packer?.offer() ?? NO_MESHES;
  }

  /** Lets go of what earlier selections pointed at, after models have been freed. */
  trim(): void {
    this.list.trim();
    this.packer?.trim();
  }

  dispose(): void {
    if (this.packer) this.passes.packers!.free(this.packer);
    this.packer = undefined;
  }
}

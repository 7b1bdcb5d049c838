import { Group, type Scene } from 'three';
import type { Backend } from '../render/backend';
import { topOf } from '../render/others';
import type { Ancestry } from './ancestry';

/** The group of an `<LODWorld>`. */
export class WorldRoot extends Group {
  /** `clone` passes neither. */
  constructor(
    private readonly ancestry?: Ancestry,
    private readonly backend?: Backend,
  ) {
    super();
  }

  /** True while its scene is rendered with one material for all. */
  get isOverridden(): boolean {
    return !!(topOf(this) as Scene).overrideMaterial;
  }

  override updateMatrixWorld(force?: boolean): void {
    this.ancestry?.openBypasses();
    try {
      super.updateMatrixWorld(force);
    } finally {
      this.ancestry?.closeBypasses();
    }
    this.backend?.noteMatrices?.();
  }
}

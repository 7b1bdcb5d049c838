import { Group, type Object3D, type Scene } from 'three';
import type { Backend } from '../render/backend';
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
    let top: Object3D | null = this.parent;
    while (top?.parent) top = top.parent;
    return !!(top as Scene | null)?.overrideMaterial;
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

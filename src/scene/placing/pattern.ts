import { Group } from 'three';
import type { LODGroup } from './lod-group';

/** Holds the children of a component with `instances`: they are mounted, but only their copies show. */
export class Pattern extends Group {
  override visible = false;

  /** `clone` passes no group. */
  constructor(private readonly group?: LODGroup) {
    super();
  }

  /** It stands where the first copy does, as `Box3.setFromObject` counts hidden things too. */
  override updateMatrix(): void {
    const instances = this.group?.owner?.instances;
    if (instances?.count) instances.getMatrix(0, this.matrix);
    this.matrixWorldNeedsUpdate = true;
  }

  override raycast(): false {
    return false;
  }
}

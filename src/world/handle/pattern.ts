import { Group } from 'three';
import type { Component } from './component';

/** Holds the children of a component with `instances`: they are mounted, but only their copies show. */
export class Pattern extends Group {
  override visible = false;

  /** `clone` passes no component. */
  constructor(private readonly component?: Component) {
    super();
  }

  /** It stands where the first copy does, as `Box3.setFromObject` counts hidden things too. */
  override updateMatrix(): void {
    const instances = this.component?.instances;
    if (instances?.count) instances.getMatrix(0, this.matrix);
    this.matrixWorldNeedsUpdate = true;
  }

  override raycast(): false {
    return false;
  }
}

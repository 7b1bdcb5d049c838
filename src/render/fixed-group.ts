import { Group } from 'three';

/** Holds things that the kit places and picks itself. */
export class FixedGroup extends Group {
  override updateMatrixWorld(): void {}

  override raycast(): false {
    return false;
  }
}

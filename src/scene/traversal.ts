import { Group } from 'three';

/** What three is doing with a world's graph just now. A sealed group is passed over in both. */
export const traversal = { isUpdatingMatrices: false, isListing: false };

export class WorldRoot extends Group {
  override updateMatrixWorld(force?: boolean): void {
    traversal.isUpdatingMatrices = true;
    super.updateMatrixWorld(force);
    traversal.isUpdatingMatrices = false;
  }
}

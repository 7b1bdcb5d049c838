import { Box3, Matrix4, type Intersection, type Ray } from 'three';
import { crossesBox } from '../../core/ray';
import type { PlacedTiles } from './placed-tiles';
import type { Node } from './tileset';

/** Of a region's radius, for points that rounding has put outside its bounds. */
const BOUNDS_TOLERANCE = 1e-4;

const box = new Box3();

/** How far a hit on a tileset may lie from the source, in world units: the error of the tiles that the ray met there. */
export function findTilePointError(placed: PlacedTiles, copy: number, ray: Ray, hit: Intersection): number {
  const toWorld = placed.owner.getCopyMatrix(copy, new Matrix4());
  const toModel = toWorld.clone().invert();
  const [point, localRay] = [hit.point.clone().applyMatrix4(toModel), ray.clone().applyMatrix4(toModel)];
  const errorOf = (node: Node): number => {
    const { bounds, radius, levels } = node.record;
    if (box.setFromArray(bounds).distanceToPoint(point) > BOUNDS_TOLERANCE * radius) return 0;
    if (!node.cover || node.canSplit(({ record }) => crossesBox(localRay, record.bounds)))
      return Math.max(0, ...node.children.map(errorOf));
    // An impostor is hit on its box.
    return hit.face ? levels[node.tiles.findIndex(({ content }) => content)].error : 2 * radius;
  };
  return errorOf(placed.tileset.root) * toWorld.getMaxScaleOnAxis();
}

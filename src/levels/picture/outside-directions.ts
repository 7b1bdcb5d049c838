import { measureFaces } from '../mesh/faces';
import { MATERIAL, type JoinedMesh } from '../mesh/joined-mesh';
import type { Look } from './surface-sampler';
import { dot, spreadDirections, type Vector } from './view';

/** A view looks into an opening when the backs that it faces outweigh the fronts by this share. */
const OPEN_SHARE = 0.1;

/**
 * About `count` directions from all round, but none that looks into an opening: a building with no floor, or a terrain,
 * is not meant to be seen from below.
 */
export function outsideDirections(mesh: JoinedMesh, look: Look, count: number): Vector[] {
  const { vertices, indices, layout } = mesh;
  const { normals, areas } = measureFaces(mesh);
  const sides = look.materials.map(({ side }) => ({ front: 1, back: -1, double: 0 })[side]);
  const isOutside = (toEye: Vector): boolean => {
    let facing = 0;
    let surplus = 0;
    for (let triangle = 0; triangle < areas.length; triangle++) {
      const area = areas[triangle] * dot(toEye, normals, triangle * 3);
      facing += Math.abs(area) / 2;
      surplus -= area * sides[vertices[indices[triangle * 3] * layout.stride + MATERIAL] | 0];
    }
    return surplus <= OPEN_SHARE * facing;
  };
  const outside = spreadDirections(count).filter(isOutside);
  if (outside.length === count) return outside;
  return spreadDirections(Math.round(count * Math.min(2, count / outside.length))).filter(isOutside);
}

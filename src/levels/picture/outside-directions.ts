import { measureFaces } from '../mesh/faces';
import { MATERIAL, type JoinedMesh } from '../mesh/joined-mesh';
import type { Appearance } from './surface-sampler';
import { dot, spreadDirections, type Vector } from './view';

/** A view looks into an opening when the backs that it faces outweigh the fronts by this share of the area. */
const OPEN_SHARE = 0.02;

/**
 * About `count` directions from all round, but none that looks into an opening: a building with no floor, or a terrain,
 * is not meant to be seen from below.
 */
export function outsideDirections(mesh: JoinedMesh, appearance: Appearance, count: number): Vector[] {
  const opening = findOpening(mesh, appearance);
  const isOutside = (toEye: Vector): boolean => dot(toEye, opening) <= OPEN_SHARE;
  const outside = spreadDirections(count).filter(isOutside);
  if (outside.length === count) return outside;
  return spreadDirections(Math.round(count * Math.min(2, count / outside.length))).filter(isOutside);
}

/** Which way a mesh is open, as long as the opening's share of the area. Over a closed surface the faces cancel. */
export function findOpening(mesh: JoinedMesh, appearance: Appearance): Vector {
  const { vertices, indices, layout } = mesh;
  const { normals, areas, totalArea } = measureFaces(mesh);
  const sides = appearance.materials.map(({ side }) => ({ front: 1, back: -1, double: 0 })[side]);
  const opening: [number, number, number] = [0, 0, 0];
  for (let at = 0; at < indices.length; at += 3) {
    const area = areas[at / 3] * sides[vertices[indices[at] * layout.stride + MATERIAL] | 0];
    for (let axis = 0; axis < 3; axis++) opening[axis] -= (area * normals[at + axis]) / (totalArea || 1);
  }
  return opening;
}

import { Box3, BoxGeometry, Matrix4, MeshBasicMaterial, Quaternion, Sphere, Vector3, type Ray } from 'three';
import { crossesBox } from '../../core/ray';
import type { PartRow } from '../../formats/tileset/format';
import { MOST_DISTANCE_IN_ERRORS } from '../../levels/level-tree';
import type { RayTarget, TargetMesh } from '../../picking/ray-target';
import type { TileLevelContent } from './tile-level';
import type { TileNode } from './tile-node';

const SHELL = new MeshBasicMaterial();
const UNIT_BOX = new BoxGeometry();
const box = new Box3();
const sphere = new Sphere();

/** The finest triangles that are in memory along a ray. Both are relative to the root's origin. */
export function listRayTargets(root: TileNode, ray: Ray, rows: readonly PartRow[]): RayTarget[] {
  const origin = new Vector3(...root.outerFrame.origin);
  const inIndex = ray.clone().set(ray.origin.clone().add(origin), ray.direction);
  const crosses = ({ record }: TileNode): boolean => crossesBox(inIndex, record.bounds);

  const visit = (node: TileNode): RayTarget[] => {
    if (!crosses(node)) return [];
    if (!node.cover || node.canSplit(crosses)) return node.children.flatMap(visit);
    const level = node.tiles.findIndex(({ content }) => content);
    const content = node.tiles[level].content!;
    const error = MOST_DISTANCE_IN_ERRORS * node.record.levels[level].error;
    const fromFrame = new Matrix4().makeTranslation(new Vector3(...node.record.origin).sub(origin));
    if (!node.copies) {
      const findRow = (point: Vector3): number => findRowAt(node, rows, point.clone().add(origin));
      return listMeshes(content, fromFrame, error, findRow).map((mesh) => ({ part: -1, mesh }));
    }
    const { matrices, parts } = node.copies.content!;
    const bounds = box.setFromArray(content.bounds).getBoundingSphere(new Sphere());
    const matrix = new Matrix4();
    return [...parts].flatMap((part, copy) => {
      matrix.fromArray(matrices, copy * 16).premultiply(fromFrame);
      if (!ray.intersectsSphere(sphere.copy(bounds).applyMatrix4(matrix))) return [];
      return listMeshes(content, matrix.clone(), error, () => part).map((mesh) => ({ part, mesh }));
    });
  };
  return visit(root);
}

/** A bake has no part numbers, and leaves them to `findRow`. */
function listMeshes(
  { meshes, bake, bounds }: TileLevelContent,
  matrix: Matrix4,
  error: number,
  findRow: (point: Vector3) => number,
): TargetMesh[] {
  const targets = meshes.map(({ shape: { geometry }, material: { material }, primitive }): TargetMesh => ({
    geometry,
    material,
    matrix,
    error,
    partAt: ({ face }) => primitive.parts[face!.a],
  }));
  if (!bake) return targets;
  const shell: TargetMesh = {
    geometry: bake.shape.geometry,
    material: SHELL,
    matrix,
    error,
    partAt: ({ point }) => findRow(point),
  };
  if (bake.materials.spec.surface.kind !== 'impostor') return [...targets, shell];

  // An impostor has no triangles to meet, so its box stands for it.
  const size = box.setFromArray(bounds).getSize(new Vector3());
  const toBox = new Matrix4().compose(box.getCenter(new Vector3()), new Quaternion(), size).premultiply(matrix);
  return [
    ...targets,
    { ...shell, geometry: UNIT_BOX, matrix: toBox, error: size.length() * matrix.getMaxScaleOnAxis() },
  ];
}

/** The region's part whose bounds are nearest to a point, and then smallest. */
function findRowAt({ record: { partRanges, firstPart } }: TileNode, rows: readonly PartRow[], point: Vector3): number {
  let [best, leastGap] = [-1, Infinity];
  for (let range = 0; range < partRanges.length; range += 2) {
    for (let row = firstPart + partRanges[range]; row <= firstPart + partRanges[range + 1]; row++) {
      const bounds = rows[row]?.bounds;
      const gap = bounds
        ? box.setFromArray(bounds).distanceToPoint(point) + box.min.distanceTo(box.max) / 1000
        : Infinity;
      if (gap < leastGap) [best, leastGap] = [row, gap];
    }
  }
  return best;
}

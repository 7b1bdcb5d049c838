import {
  BufferGeometry,
  Float32BufferAttribute,
  Matrix4,
  Vector3,
  type Material,
  type Mesh,
  type Object3D,
  type SkinnedMesh,
} from 'three';
import { mergeGeometries, mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import {
  castsShadow,
  countCopies,
  listMatrices,
  listMeshes,
  type SceneData,
  type SceneModel,
} from '../../scenes/scene-data';
import type { Target } from '../setups/setup';
import type { Level } from './simplify';

/** One geometry with one material, and where its copies are: what the peers take in place of a model. */
export interface Piece extends Pick<SceneModel, 'placements' | 'move' | 'drift'> {
  geometry: BufferGeometry;
  material: Material;
  castShadow: boolean;
}

/** Prepares a scene as a careful user would: each model's meshes are merged by material, unless they are parts. */
export function listPieces({ models }: SceneData): Piece[] {
  return models.flatMap((model) =>
    model.isAssembly
      ? listParts(model)
      : mergeByMaterial(model.object).map((merged) => ({ ...model, ...merged, castShadow: castsShadow(model.object) })),
  );
}

export function mergeByMaterial(object: Object3D): Pick<Piece, 'geometry' | 'material'>[] {
  object.updateMatrixWorld(true);
  const pieces = listMeshes(object).map((mesh) => ({
    geometry: toPlainGeometry(mesh, mesh.matrixWorld),
    material: mesh.material as Material,
  }));
  return groupAlike(pieces).map((alike) => {
    const geometry = mergeGeometries(alike.map((piece) => piece.geometry));
    geometry.computeBoundingSphere();
    return { geometry, material: alike[0].material };
  });
}

/** Groups what can be drawn in one call: the same material and the same attributes. */
export function groupAlike<Item extends Pick<Piece, 'geometry' | 'material'>>(items: Item[]): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const layout = Object.entries(item.geometry.attributes).map(([name, { itemSize }]) => name + itemSize);
    const key = [item.material.uuid, ...layout.sort()].join();
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** For each level, the distance from a copy's origin at which its error is a pixel at the nearest point. */
export function findSwitchDistances(piece: Piece, levels: Level[], { camera, heightPx }: Target): number[] {
  const scale = findLargestScale(piece);
  const pixelsAtOneMetre = (heightPx / 2) * camera.projectionMatrix.elements[5];
  const { radius } = piece.geometry.boundingSphere!;
  return levels.map(({ error }, level) => (level === 0 ? 0 : scale * (radius + error * pixelsAtOneMetre)));
}

export function findLargestScale(piece: Piece): number {
  const matrix = new Matrix4();
  let largest = 0;
  for (let copy = 0; copy < countCopies(piece); copy++) {
    largest = Math.max(largest, matrix.fromArray(piece.placements, 16 * copy).getMaxScaleOnAxis());
  }
  return largest;
}

function listParts(model: SceneModel): Piece[] {
  model.object.updateMatrixWorld(true);
  const copies = listMatrices(model);
  return listMeshes(model.object).map((mesh) => ({
    geometry: toPlainGeometry(mesh, new Matrix4()),
    material: mesh.material as Material,
    castShadow: mesh.castShadow,
    placements: new Float32Array(copies.flatMap((copy) => copy.clone().multiply(mesh.matrixWorld).elements)),
  }));
}

/** Indexed, in floats, in its present pose, and transformed. */
function toPlainGeometry(mesh: Mesh, matrix: Matrix4): BufferGeometry {
  let geometry = new BufferGeometry().setIndex(mesh.geometry.index?.clone() ?? null);
  for (const [name, from] of Object.entries(mesh.geometry.attributes)) {
    if (name.startsWith('skin')) continue;
    const { count, itemSize } = from;
    const to = new Float32BufferAttribute(count * itemSize, itemSize);
    for (let at = 0; at < to.array.length; at++)
      to.array[at] = from.getComponent(Math.floor(at / itemSize), at % itemSize);
    geometry.setAttribute(name, to);
  }
  if ((mesh as SkinnedMesh).isSkinnedMesh) {
    const [{ position }, posed] = [geometry.attributes, new Vector3()];
    for (let vertex = 0; vertex < position.count; vertex++)
      position.setXYZ(vertex, ...mesh.getVertexPosition(vertex, posed).toArray());
  }
  if (!geometry.index) geometry = mergeVertices(geometry);
  // Reversing the whole list reverses each triangle's winding.
  if (matrix.determinant() < 0) geometry.index!.array.reverse();
  geometry.applyMatrix4(matrix).computeBoundingSphere();
  return geometry;
}

import { createRadixSort, extendBatchedMeshPrototype } from '@three.ez/batched-mesh-extensions';
import { BatchedMesh, WebGLCoordinateSystem } from 'three';
import { countCopies, listMatrices } from '../../scenes/scene-data';
import { Batches, type Batch } from '../peers/Batches';
import { findSwitchDistances, groupAlike, listPieces, type Piece } from '../peers/pieces';
import { buildLevels } from '../peers/simplify';
import type { Setup, Target } from './setup';

/** `@three.ez/batched-mesh-extensions` with its BVH, and meshoptimizer levels that switch at a pixel of error. */
export const batchedMesh: Setup = {
  mount(scene, target) {
    extendBatchedMeshPrototype();
    const pieces = listPieces(scene);
    // Moving copies get batches of their own, with no BVH to keep up.
    const groups = [pieces.filter(({ move }) => !move), pieces.filter(({ move }) => move)].flatMap(groupAlike);
    return { element: <Batches batches={groups.map((alike) => createBatch(alike, target))} /> };
  },
};

function createBatch(pieces: Piece[], target: Target): Batch {
  const chains = pieces.map((piece) => buildLevels(piece.geometry));
  const indexCounts = chains.map((levels) => sum(levels.map(({ geometry }) => geometry.index!.count)));
  const vertexCount = sum(pieces.map(({ geometry }) => geometry.attributes.position.count));
  const mesh = new BatchedMesh(sum(pieces.map(countCopies)), vertexCount, sum(indexCounts), pieces[0].material);
  mesh.useDistanceForLOD = true;
  mesh.customSort = createRadixSort(mesh);
  // Each copy is culled, and three would keep the bounds of the whole from before they moved.
  mesh.frustumCulled = false;

  const movers = pieces.flatMap((piece, at): Batch['movers'] => {
    const levels = chains[at];
    const distances = findSwitchDistances(piece, levels, target);
    const geometryId = mesh.addGeometry(piece.geometry, -1, indexCounts[at]);
    for (let level = 1; level < levels.length; level++)
      mesh.addGeometryLOD(geometryId, levels[level].geometry, distances[level]);
    const ids = listMatrices(piece).map((matrix) => {
      const id = mesh.addInstance(geometryId);
      mesh.setMatrixAt(id, matrix);
      return id;
    });
    return piece.move ? [{ piece, setMatrix: (copy, matrix) => mesh.setMatrixAt(ids[copy], matrix) }] : [];
  });
  if (movers.length === 0) mesh.computeBVH(WebGLCoordinateSystem);
  return { object: mesh, movers };
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import type { WebGLRenderer } from 'three';
import { listMatrices } from '../../scenes/scene-data';
import { Batches, type Batch } from '../peers/Batches';
import { findSwitchDistances, listPieces, type Piece } from '../peers/pieces';
import { buildLevels, type Weights } from '../peers/simplify';
import type { Setup, Target } from './setup';

/** `@three.ez/instanced-mesh` with its BVH, and meshoptimizer levels that switch at a pixel of error. */
export function instancedMesh(weights?: Weights): Setup {
  return { mount: (scene, target) => ({
    element: <Batches batches={listPieces(scene).map((piece) => createBatch(piece, target, weights))} />,
  }) };
}

function createBatch(piece: Piece, target: Target, weights?: Weights): Batch {
  const matrices = listMatrices(piece);
  const levels = buildLevels(piece.geometry, weights);
  const distances = findSwitchDistances(piece, levels, target);
  const renderer = target.renderer as WebGLRenderer;
  const mesh = new InstancedMesh2(piece.geometry, piece.material, { capacity: matrices.length, renderer });
  for (let level = 1; level < levels.length; level++) mesh.addLOD(levels[level].geometry, piece.material, distances[level]);
  mesh.addInstances(matrices.length);
  matrices.forEach((matrix, copy) => mesh.setMatrixAt(copy, matrix));
  mesh.sortObjects = piece.material.transparent;
  // A BVH costs more than it saves where every copy moves.
  if (!piece.move) mesh.computeBVH();
  return { object: mesh, movers: piece.move ? [{ piece, setMatrix: mesh.setMatrixAt.bind(mesh) }] : [] };
}

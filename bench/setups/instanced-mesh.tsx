import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import { Matrix4, type WebGLRenderer } from 'three';
import { countCopies } from '../../scenes/scene-data';
import { Batches, type Batch } from '../peers/Batches';
import { findLargestScale, findSwitchDistances, listPieces, type Piece } from '../peers/pieces';
import { buildLevels, type Weights } from '../peers/simplify';
import type { Setup, Target } from './setup';

interface Options {
  weights?: Weights;
  hasBVH?: boolean;
}

/** Room round each copy's box, so that a drifting one seldom has to be moved in the BVH. */
const DRIFT_MARGIN_M = 2;

/** `@three.ez/instanced-mesh` with its BVH, and meshoptimizer levels that switch at a pixel of error. */
export function instancedMesh(options: Options = {}): Setup {
  return {
    mount: (scene, target) => ({
      element: <Batches batches={listPieces(scene).map((piece) => createBatch(piece, target, options))} />,
    }),
  };
}

function createBatch(piece: Piece, target: Target, { weights, hasBVH = true }: Options): Batch {
  const { geometry, material, placements, move, drift } = piece;
  const copies = countCopies(piece);
  const levels = buildLevels(geometry, weights);
  const distances = findSwitchDistances(piece, levels, target);
  const mesh = new InstancedMesh2(geometry, material, { capacity: copies, renderer: target.renderer as WebGLRenderer });
  for (let level = 1; level < levels.length; level++) mesh.addLOD(levels[level].geometry, material, distances[level]);
  if (target.shadowTexelM && piece.castShadow) {
    const mostError = target.shadowTexelM / findLargestScale(piece);
    if (levels.length > 1) mesh.addShadowLOD(levels.findLast(({ error }) => error <= mostError)!.geometry);
    mesh.castShadow = true;
  }
  mesh.traverse((level) => (level.receiveShadow = true));

  mesh.addInstances(copies);
  const matrix = new Matrix4();
  for (let copy = 0; copy < copies; copy++) mesh.setMatrixAt(copy, matrix.fromArray(placements, 16 * copy));
  mesh.sortObjects = material.transparent;
  // A BVH costs more than it saves where every copy moves.
  if (hasBVH && !move) mesh.computeBVH({ margin: drift ? DRIFT_MARGIN_M : 0 });
  return { object: mesh, movers: move || drift ? [{ piece, setMatrix: mesh.setMatrixAt.bind(mesh) }] : [] };
}

import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import { Group, Matrix4, type WebGLRenderer } from 'three';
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
  if (material.transparent) sortFarToNear(mesh);
  // A BVH costs more than it saves where every copy moves.
  if (hasBVH && !move) mesh.computeBVH({ margin: drift ? DRIFT_MARGIN_M : 0 });
  return { object: mesh, movers: move || drift ? [{ piece, setMatrix: mesh.setMatrixAt.bind(mesh) }] : [] };
}

/**
 * The library hands levels out along its sorted list as if the nearest came first, but sorts blended copies farthest
 * first, which gives them all the coarsest. So they are sorted nearest first, and each level is then turned round.
 */
function sortFarToNear(mesh: InstancedMesh2): void {
  mesh.sortObjects = true;
  const levels = mesh.LODinfo?.render?.levels;
  if (!levels) return;
  mesh.customSort = (copies) => void copies.sort((a, b) => a.depth - b.depth);
  const cull = mesh.performFrustumCulling.bind(mesh);
  mesh.performFrustumCulling = (...cameras) => {
    cull(...cameras);
    for (const { object } of levels) object.instanceIndex.array.subarray(0, object.count).reverse();
  };
  levels.slice(1).forEach(({ object }, at) => {
    mesh.add(Object.assign(new Group(), { renderOrder: -1 - at }).add(object));
    object.performFrustumCulling = (...cameras) => mesh.performFrustumCulling(...cameras);
  });
}

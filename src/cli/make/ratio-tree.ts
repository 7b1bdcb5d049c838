import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { LevelTree } from '../../levels/level-tree';
import { countTriangles, joinPrimitives, measureBounds, measureRadius } from '../../levels/mesh/joined-mesh';
import type { JoinedMesh } from '../../levels/mesh/joined-mesh';
import { reduce, type Reduction } from '../../levels/mesh/reduce';
import { splitMesh } from '../../levels/mesh/split';
import { toPrimitives } from '../../levels/mesh/to-primitives';
import { buildTriangleTree } from '../../levels/mesh/triangle-tree';
import { weld } from '../../levels/mesh/weld';
import type { Primitive } from '../../levels/source-model';
import type { MeasuredLevel } from '../write/write-tree';
import { measureMeanError } from './mean-error';

/** Splits a model as usual, and gives each leaf a level at each share of its triangles, largest first. */
export async function buildRatioTree(
  primitives: Primitive[],
  ratios: number[],
  leafTriangles: number,
): Promise<LevelTree> {
  await Promise.all([MeshoptSimplifier.ready, MeshoptEncoder.ready]);
  const build = (source: JoinedMesh, depth: number): LevelTree => {
    const bounds = measureBounds(source);
    const tree: LevelTree = { bounds, radius: measureRadius(source, bounds), levels: [], children: [] };
    if (countTriangles(source) > leafTriangles) {
      return { ...tree, children: splitMesh(source, depth, leafTriangles).map((mesh) => build(mesh, depth + 1)) };
    }
    const sourceTree = buildTriangleTree(source);
    let finer: Reduction = { tree: sourceTree, distance: 0, estimate: 0 };
    const sourcePrimitives = toPrimitives(source);
    const levels: MeasuredLevel[] = [{ kind: 'source', error: 0, primitives: sourcePrimitives }];
    for (const ratio of ratios) {
      const targetTriangles = Math.ceil(countTriangles(source) * ratio);
      const options = { targetTriangles, errorLimit: tree.radius, depth, attempts: 1, leastDistance: finer.distance };
      const level = reduce(sourceTree, finer, options);
      if (!level || countTriangles(level.tree.mesh) >= countTriangles(finer.tree.mesh)) break;
      const meanError = measureMeanError(sourcePrimitives, level.tree);
      levels.push({ kind: 'mesh', error: level.distance, meanError, primitives: toPrimitives(level.tree.mesh) });
      finer = level;
    }
    return { ...tree, levels };
  };
  return build(weld(joinPrimitives(primitives)), 0);
}

import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { LevelTree } from '../../levels/level-tree';
import { countTriangles, measureBounds, measureRadius, type JoinedMesh } from '../../levels/mesh/joined-mesh';
import { reduce, type Reduction } from '../../levels/mesh/reduce';
import { splitMesh } from '../../levels/mesh/split';
import { toPrimitives } from '../../levels/mesh/to-primitives';
import { buildTriangleTree } from '../../levels/mesh/triangle-tree';
import { weld } from '../../levels/mesh/weld';
import type { MeasuredLevel } from '../write/write-tree';
import { measureMeanError } from './mean-error';

/** Only leaves have levels, so a wide tree is as good as a deep one, and quicker to make. */
const HALVINGS_PER_DEPTH = 4;

/** Splits a mesh in space, and gives each leaf a level at each share of its triangles, largest first. */
export async function buildRatioTree(whole: JoinedMesh, ratios: number[], leafTriangles: number): Promise<LevelTree> {
  await Promise.all([MeshoptSimplifier.ready, MeshoptEncoder.ready]);
  const build = (mesh: JoinedMesh, depth: number): LevelTree => {
    const bounds = measureBounds(mesh);
    const radius = measureRadius(mesh, bounds);
    if (countTriangles(mesh) <= leafTriangles)
      return { bounds, radius, levels: buildLevels(weld(mesh), ratios, radius, depth), children: [] };
    const parts = splitMesh(mesh, depth, leafTriangles, HALVINGS_PER_DEPTH);
    return { bounds, radius, levels: [], children: parts.map((part) => build(part, depth + 1)) };
  };
  return build(whole, 0);
}

function buildLevels(source: JoinedMesh, ratios: number[], errorLimit: number, depth: number): MeasuredLevel[] {
  const sourceTree = buildTriangleTree(source);
  const levels: MeasuredLevel[] = [{ kind: 'source', error: 0, primitives: toPrimitives(source) }];
  let finer: Reduction = { tree: sourceTree, distance: 0, estimate: 0 };
  for (const ratio of ratios) {
    const targetTriangles = Math.ceil(countTriangles(source) * ratio);
    const options = { targetTriangles, errorLimit, depth, attempts: 1, leastDistance: finer.distance };
    const level = reduce(sourceTree, finer, options);
    if (!level || countTriangles(level.tree.mesh) >= countTriangles(finer.tree.mesh)) break;
    const meanError = measureMeanError(levels[0].primitives, level.tree);
    levels.push({ kind: 'mesh', error: level.distance, meanError, primitives: toPrimitives(level.tree.mesh) });
    finer = level;
  }
  return levels;
}

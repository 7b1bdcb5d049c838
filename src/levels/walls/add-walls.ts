import type { LevelTree } from '../level-tree';
import type { SourceMaterial } from '../source-model';
import { findWalls } from './find-walls';

/** Walls with this many times the area of their bounds stand behind one another. */
const LEAST_LAYERS_FOR_ROOMS = 2;
const LEAST_SHARE_WITH_ROOMS = 0.25;

export function addWalls(tree: LevelTree, materials: readonly SourceMaterial[]): LevelTree {
  const levels = tree.levels.map((level) =>
    level.bake ? level : { ...level, walls: findWalls(level.primitives, materials, tree.bounds) },
  );
  return { ...tree, levels, children: tree.children.map((child) => addWalls(child, materials)) };
}

/** True for a model that hides much of itself, as a building with an interior does. */
export function hasRooms(tree: LevelTree): boolean {
  const layers = listLeaves(tree).map(({ levels }) => levels[0].walls?.layers ?? 0);
  return layers.filter((count) => count >= LEAST_LAYERS_FOR_ROOMS).length >= layers.length * LEAST_SHARE_WITH_ROOMS;
}

function listLeaves(tree: LevelTree): LevelTree[] {
  return tree.children.length > 0 ? tree.children.flatMap(listLeaves) : [tree];
}

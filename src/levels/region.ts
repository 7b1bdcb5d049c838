import type { MeasuredMesh } from './level-chain';
import type { LevelTree } from './level-tree';
import { joinMeshes, type JoinedMesh } from './mesh/joined-mesh';
import { weld } from './mesh/weld';

/** A node of the tree while it is built, with the meshes of its levels. */
export interface Region {
  tree: LevelTree;
  /** Finest first. A leaf starts with its source. */
  meshes: MeasuredMesh[];
  children: Region[];
}

/** The coarsest meshes within `error` that together stand for the region. */
export function meshesAt({ meshes, children }: Region, error: number): MeasuredMesh[] {
  const own = meshes.findLast((level) => level.error <= error);
  return own ? [own] : children.flatMap((child) => meshesAt(child, error));
}

export function joinMeasured(levels: readonly MeasuredMesh[]): MeasuredMesh {
  const mesh: JoinedMesh = levels.length === 1 ? levels[0].mesh : weld(joinMeshes(levels.map(({ mesh }) => mesh)));
  return { mesh, error: Math.max(...levels.map(({ error }) => error)) };
}

import type { SourceMaterial } from '../source-model';
import { findPolishedFacets, restoreFacets } from './facets';
import { confine, type Room } from './fit-vertices';
import { clearOverlays, findOverlays } from './overlays';
import type { Reduction } from './reduce';
import { measureSurfaceDistance } from './surface-distance';
import { buildTriangleTree, type TriangleTree } from './triangle-tree';

export interface FinishOptions {
  materials: readonly SourceMaterial[];
  modelRadius: number;
  /** The region's depth in the tree. */
  depth: number;
  room: Room;
}

/** Gives a step that mends in a level what simplifying spoils of a source's overlays and facets. */
export function prepareFinish(
  source: TriangleTree,
  { materials, modelRadius, depth, room }: FinishOptions,
): (level: Reduction) => Reduction {
  const overlays = findOverlays(source, modelRadius);
  const faceted = findPolishedFacets(source.mesh, materials);
  return (level) => {
    const cleared = clearOverlays(level.tree, overlays, level.distance, depth);
    if (cleared) confine(cleared, room);
    const mesh = restoreFacets(cleared ?? level.tree.mesh, faceted);
    if (mesh === level.tree.mesh) return level;
    const tree = buildTriangleTree(mesh);
    const options = { atLeast: level.distance, hasOwnVertices: true };
    return { ...level, tree, distance: cleared ? measureSurfaceDistance(source, tree, options) : level.distance };
  };
}

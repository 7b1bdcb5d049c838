import type { ChainOptions, MeasuredMesh } from './level-chain';
import type { JoinedMesh } from './mesh/joined-mesh';
import { buildTriangleTree, type TriangleTree } from './mesh/triangle-tree';
import { partBakeable } from './part-bakeable';
import { joinMeasured, meshesAt, type Region } from './region';

/** A region's mesh levels at some error, parted into what a bake may replace and what stays beside it. */
export interface PartedMesh {
  error: number;
  bakeable: JoinedMesh;
  rest: JoinedMesh;
  /** Of `bakeable`, built on first use. */
  getTree: () => TriangleTree;
}

/** Gives the parted meshes at any error, and makes each only once. */
export function partRegion(region: Region, { appearance, depth }: ChainOptions): (error: number) => PartedMesh {
  const made = new Map<number, PartedMesh>();
  const part = ({ mesh, error }: MeasuredMesh): PartedMesh => {
    const { bakeable, rest } = partBakeable(mesh, appearance.materials, depth);
    let tree: TriangleTree | undefined;
    return { error, bakeable, rest, getTree: () => (tree ??= buildTriangleTree(bakeable)) };
  };
  return (limit) => {
    const levels = meshesAt(region, limit);
    const error = Math.max(...levels.map((level) => level.error));
    if (!made.has(error)) made.set(error, part(joinMeasured(levels)));
    return made.get(error)!;
  };
}

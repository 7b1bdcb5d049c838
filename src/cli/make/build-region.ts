import { buildLevelTree } from '../../levels/build-level-tree';
import type { JoinedMesh } from '../../levels/mesh/joined-mesh';
import { toPrimitives } from '../../levels/mesh/to-primitives';
import type { Vector } from '../../levels/picture/view';
import type { Settings } from '../settings';
import type { BuiltRegion } from '../write/built-region';
import { Store } from '../write/store';
import { writeTree } from '../write/write-tree';
import { listBorder } from './border';
import type { Palette } from './palette';
import { buildRatioTree } from './ratio-tree';

/** What stands only once gets no impostor of hundreds of kilobytes in place of a few thousand triangles. */
export const LONE_IMPOSTOR_SHARE = 1 / 8;

/** Plain data, so that it can go to another thread. */
export interface RegionOrder {
  palette: Pick<Palette, 'materials' | 'appearance'>;
  origin: Vector;
  gridExponent: number;
  settings: Settings;
  /** The output folder. */
  output: string;
  /** Of a repeated mesh. */
  copies?: number;
  /** True for a repeated mesh, and for a whole model that an app may repeat. */
  mayRepeat: boolean;
}

/** Makes the tree of levels of some triangles, and writes its files. */
export async function buildRegion(mesh: JoinedMesh, order: RegionOrder): Promise<BuiltRegion> {
  const { palette, origin, gridExponent, settings, copies = 1 } = order;
  const { ratios, tileTriangles: leafTriangles, bake } = settings;
  const store = new Store(order.output);
  const treeOrder = { store, settings, materials: palette.materials, origin, gridExponent };
  // With ratios there are no levels above it, which would have to know its border.
  if (ratios) return writeTree(await buildRatioTree(mesh, ratios, leafTriangles), treeOrder);

  const primitives = toPrimitives(mesh, true);
  const impostorShare = order.mayRepeat ? 1 : LONE_IMPOSTOR_SHARE;
  const tree = await buildLevelTree(
    { primitives, ...palette.appearance },
    { leafTriangles, bake, copies, impostorShare },
  );
  const border = listBorder(primitives, origin);
  return { ...(await writeTree(tree, treeOrder)), border: border.length > 0 ? store.putPoints(border) : undefined };
}

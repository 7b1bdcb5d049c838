import type { Box } from '../../core/box';
import { buildLevelTree } from '../../levels/build-level-tree';
import type { Level } from '../../levels/level-tree';
import type { Primitive } from '../../levels/source-model';
import { snapToGrid } from '../make/grid';
import { chooseOrigin } from '../make/space';
import type { Settings } from '../settings';
import type { BuiltRegion } from '../write/built-region';
import { LevelReader, type Placing } from '../write/read-level';
import type { Store } from '../write/store';
import { writeTree } from '../write/write-tree';

/** Coarse mesh levels of neighbouring regions, which are to become one. */
export interface Summary {
  pieces: (Placing & { mesh: string })[];
  bounds: Box;
  /** The largest among the pieces. */
  error: number;
}

/** Makes a chain of levels that stands for several regions, from their files alone. The errors add up. */
export async function buildSummary(
  { pieces, bounds, error }: Summary,
  settings: Settings,
  store: Store,
): Promise<BuiltRegion> {
  const origin = chooseOrigin(bounds);
  const reader = new LevelReader((name) => store.get(name));
  const placed: Primitive[][] = [];
  for (const piece of pieces) placed.push(reader.place(await reader.read(piece.mesh), piece, origin));
  const primitives = placed.flat();
  const { look, materials } = reader.palette;
  const gridExponent = snapToGrid(primitives);
  const tree = await buildLevelTree({ ...look, primitives }, { leafTriangles: Infinity, bake: settings.bake });
  const levels = tree.levels.map((level): Level => ({
    ...level,
    kind: level.bake?.kind ?? 'mesh',
    error: level.error + error + 2 ** gridExponent,
  }));
  const source = tree.levels[0].primitives;
  return writeTree({ ...tree, levels }, { store, settings, materials, origin, gridExponent, source });
}

import type { Box } from '../../core/box';
import { buildLevelTree } from '../../levels/build-level-tree';
import { chainOf, type Level } from '../../levels/level-tree';
import { sumTriangles, type Primitive } from '../../levels/source-model';
import { joinBorders, lockPoints } from '../make/border';
import { LONE_IMPOSTOR_SHARE } from '../make/build-region';
import { findExponent, fitExponent, snapToGrid } from '../make/grid';
import { chooseOrigin, roundCenterOf } from '../make/space';
import type { Settings } from '../settings';
import type { BuiltRegion } from '../write/built-region';
import { LevelReader, type Placing } from '../write/read-level';
import type { Store } from '../write/store';
import { writeTree } from '../write/write-tree';

/** Mesh levels of neighbouring regions, which are to become one. */
export interface Summary {
  pieces: (Placing & { mesh: string })[];
  bounds: Box;
  /** Those of the regions. */
  borders: string[];
  /** The largest among the pieces. */
  error: number;
}

/**
 * Makes a chain of levels that stands for several regions, from their files alone. The errors add up. There is none
 * when the regions lie so far apart that one file cannot hold their border exactly.
 */
export async function buildSummary(summary: Summary, settings: Settings, store: Store): Promise<BuiltRegion[]> {
  const { pieces, bounds, error } = summary;
  const border = joinBorders(summary.borders.map((name) => store.getPoints(name)));
  const origin = [chooseOrigin(bounds), roundCenterOf(bounds)].find((origin) => {
    const reach = Math.max(...bounds.map((value, at) => Math.abs(value - origin[at % 3])));
    return fitExponent(-Infinity, reach) <= findExponent(border);
  });
  if (!origin) return [];

  const reader = new LevelReader((name) => store.get(name));
  const placed: Primitive[][] = [];
  for (const piece of pieces) placed.push(reader.place(await reader.read(piece.mesh), piece, origin));
  const primitives = placed.flat();
  const { appearance, materials } = reader.palette;
  lockPoints(primitives, origin, border);
  const gridExponent = snapToGrid(primitives, border);
  const tree = await buildLevelTree(
    { ...appearance, primitives },
    { leafTriangles: Infinity, bake: settings.bake, impostorShare: LONE_IMPOSTOR_SHARE },
  );

  const coarsest = chainOf(tree.levels, false).at(-1)!;
  const levels = tree.levels
    .filter((level) => level === coarsest || sumTriangles(level.primitives) <= settings.tileTriangles)
    .map((level): Level => ({
      ...level,
      kind: level.bake?.kind ?? 'mesh',
      error: level.error + error + 2 ** gridExponent,
    }));
  const source = tree.levels[0].primitives;
  return [await writeTree({ ...tree, levels }, { store, settings, materials, origin, gridExponent, source })];
}

import { buildLevelTree } from '../../levels/build-level-tree';
import type { Vector } from '../../levels/picture/view';
import type { PartRow } from '../../levels/tileset/format';
import { flatten } from '../make/flatten';
import { snapToGrid } from '../make/grid';
import { loadInput } from '../make/load-input';
import { Palette } from '../make/palette';
import { buildRatioTree } from '../make/ratio-tree';
import { findRepeats, type Repeat } from '../make/repeats';
import { chooseOrigin, groupInSpace, ZERO } from '../make/space';
import { countShapeTriangles, type Placement } from '../read/input';
import type { Surroundings } from '../read/surroundings';
import type { BuiltRegion } from '../write/built-region';
import type { Store } from '../write/store';
import { writeCopies } from '../write/write-copies';
import { writeTree } from '../write/write-tree';

/** Of one file, without its repeats. It is all in memory at once. */
const MOST_TRIANGLES = 10_000_000;
/** In tiles' worth of triangles. A repeated mesh is not split, so a larger one is stored for each copy. */
const MOST_REPEAT_TILES = 4;
/** Copies share a region until they are this many tiles' worth. Each region stores the mesh again for other viewers. */
const TILES_PER_CELL = 8;
const MOST_CELLS = 64;
const LEAST_COPIES_PER_CELL = 4;

/** Turns one file into regions: one for all that does not repeat, and some for each mesh that does. */
export async function buildModel(
  path: string,
  surroundings: Surroundings,
  store: Store,
): Promise<{ regions: BuiltRegion[]; parts: PartRow[] }> {
  const { settings } = surroundings;
  const { ratios, tileTriangles, bake } = settings;
  const { parts, placements, bounds, boxOf } = await loadInput(path, surroundings);
  if (placements.length === 0) throw new Error('it has no triangles');
  const origin = chooseOrigin(bounds);
  const { repeats, others } = findRepeats(placements, boxOf, MOST_REPEAT_TILES * tileTriangles);
  const triangles = others.reduce((sum, { shapes }) => sum + countShapeTriangles(shapes), 0);
  if (triangles > MOST_TRIANGLES) {
    throw new Error(`it has ${triangles} triangles, and the limit is ${MOST_TRIANGLES} a file. Split it into files`);
  }

  const buildRegion = async (
    members: Placement[],
    origin: Vector,
    leafTriangles: number,
    scale = 1,
  ): Promise<BuiltRegion> => {
    const palette = new Palette();
    const model = { primitives: flatten(members, origin, palette), ...palette.look };
    const gridExponent = snapToGrid(model.primitives);
    const tree = await (ratios
      ? buildRatioTree(model, ratios, leafTriangles)
      : buildLevelTree(model, { leafTriangles, bake }));
    const scaled = { ...settings, maxError: settings.maxError && settings.maxError / scale };
    return writeTree(tree, { store, settings: scaled, materials: palette.materials, origin, gridExponent });
  };
  const buildRepeat = async ({ master, copies }: Repeat): Promise<BuiltRegion[]> => {
    const scale = copies.reduce((most, { matrix }) => Math.max(most, matrix.getMaxScaleOnAxis()), 0);
    const built = await buildRegion([master], ZERO, Infinity, scale);
    const wanted = (built.sourceTriangles * copies.length) / (TILES_PER_CELL * tileTriangles);
    const cellCount = Math.ceil(Math.min(wanted, MOST_CELLS, copies.length / LEAST_COPIES_PER_CELL));
    const cells = groupInSpace(copies, cellCount, ({ matrix: { elements } }) => [
      elements[12],
      elements[13],
      elements[14],
    ]);
    return cells.map((cell) => writeCopies(built, cell, origin, store));
  };

  const regions = others.length > 0 ? [await buildRegion(others, origin, tileTriangles)] : [];
  for (const repeat of repeats) regions.push(...(await buildRepeat(repeat)));
  return { regions, parts };
}

import { Vector3 } from 'three';
import { joinPrimitives } from '../../levels/mesh/joined-mesh';
import { sumTriangles } from '../../levels/source-model';
import type { PartRow } from '../../formats/tileset/format';
import type { InputFile } from '../find-inputs';
import { lockPoints } from '../make/border';
import { buildPieces } from '../make/build-pieces';
import { buildRegion } from '../make/build-region';
import { flatten } from '../make/flatten';
import { snapToGrid } from '../make/grid';
import { loadInput } from '../make/load-input';
import { Palette } from '../make/palette';
import type { Repeat } from '../make/repeats';
import { groupInSpace, ZERO } from '../make/space';
import type { Surroundings } from '../read/surroundings';
import type { BuiltRegion } from '../write/built-region';
import type { Store } from '../write/store';
import { writeCopies } from '../write/write-copies';
import type { Seam } from './seam-job';

/** Copies share a region until they are this many tiles' worth. Each region stores the mesh again for other viewers. */
const TILES_PER_CELL = 8;
const MOST_CELLS = 64;
const LEAST_COPIES_PER_CELL = 4;

export interface ModelTask extends InputFile {
  seam?: Seam;
  /** True when it is the only input. */
  isAlone: boolean;
}

/** Turns one file into regions: some for all that does not repeat, and some for each mesh that does. */
export async function buildModel(
  { path, seam, isAlone }: ModelTask,
  surroundings: Surroundings,
  store: Store,
  threads: number,
): Promise<{ regions: BuiltRegion[]; parts: PartRow[] }> {
  const { settings } = surroundings;
  const { parts, origin, repeats, others } = await loadInput(path, surroundings);

  const buildOthers = (): Promise<BuiltRegion[]> => {
    const palette = new Palette();
    const primitives = flatten(others, origin, palette);
    const border = store.getPoints(seam?.to);
    lockPoints(primitives, origin, store.getPoints(seam?.from), border);
    const gridExponent = snapToGrid(primitives, border);
    const mayRepeat = isAlone && repeats.length === 0 && sumTriangles(primitives) <= settings.tileTriangles;
    const order = { palette, origin, gridExponent, settings, output: store.folder, mayRepeat };
    return buildPieces(primitives, order, threads);
  };
  const buildRepeat = async ({ master, copies }: Repeat): Promise<BuiltRegion[]> => {
    const palette = new Palette();
    const primitives = flatten([master], ZERO, palette);
    const gridExponent = snapToGrid(primitives);
    const scale = copies.reduce((most, { matrix }) => Math.max(most, matrix.getMaxScaleOnAxis()), 0);
    const built = await buildRegion(joinPrimitives(primitives), {
      palette,
      origin: ZERO,
      gridExponent,
      settings: { ...settings, tileTriangles: Infinity, maxError: settings.maxError && settings.maxError / scale },
      output: store.folder,
      copies: copies.length,
      mayRepeat: true,
    });
    const wanted = (built.sourceTriangles * copies.length) / (TILES_PER_CELL * settings.tileTriangles);
    const cellCount = Math.ceil(Math.min(wanted, MOST_CELLS, copies.length / LEAST_COPIES_PER_CELL));
    const cells = groupInSpace(copies, cellCount, ({ matrix }) =>
      new Vector3().setFromMatrixPosition(matrix).toArray(),
    );
    return cells.map((cell) => writeCopies(built, cell, origin, store));
  };

  const regions = others.length > 0 ? await buildOthers() : [];
  for (const repeat of repeats) regions.push(...(await buildRepeat(repeat)));
  return { regions, parts };
}

import { flatten } from '../../src/cli/make/flatten';
import { Palette } from '../../src/cli/make/palette';
import { ZERO } from '../../src/cli/make/space';
import { readInput } from '../../src/cli/read/read-input';
import { Surroundings } from '../../src/cli/read/surroundings';
import { DEFAULT_SETTINGS } from '../../src/cli/settings';
import type { SourceModel } from '../../src/levels/source-model';

/** Reads a model file as the command does, into the builder's input. */
export async function readModel(path: string): Promise<SourceModel> {
  const { placements } = await readInput(path, new Surroundings(path, DEFAULT_SETTINGS));
  const palette = new Palette();
  return { primitives: flatten(placements, ZERO, palette), ...palette.appearance };
}

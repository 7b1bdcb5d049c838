import { readFile } from 'node:fs/promises';
import { Matrix4 } from 'three';
import { checkFile } from './formats';
import type { Input } from './input';
import type { Surroundings } from './surroundings';

/** A file of any format, turned to y up and scaled. */
export async function readInput(path: string, surroundings: Surroundings): Promise<Input> {
  const read = await (await checkFile(path)).loadReader();
  const { parts, placements } = await read(await readFile(path), surroundings);
  const { up, scale } = surroundings.settings;
  const toOutput = up === 'z' ? new Matrix4(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1) : new Matrix4();
  toOutput.multiply(new Matrix4().makeScale(scale, scale, scale));
  return {
    parts,
    placements: placements.map((placement) => ({
      ...placement,
      matrix: placement.matrix.clone().premultiply(toOutput),
    })),
  };
}

import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Matrix4 } from 'three';
import { checkGlbLength } from '../../levels/tileset/glb';
import { readGltf } from './gltf';
import type { Input } from './input';
import { readObj } from './obj';
import { readPly } from './ply';
import { readStl } from './stl';
import type { Surroundings } from './surroundings';

interface Format {
  read: (file: Uint8Array, surroundings: Surroundings) => Input | Promise<Input>;
  /** Node holds a string of at most 512 MB, and reads a file of at most 2 GB. */
  mostMegabytes: number;
}

const FORMATS: Record<string, Format | undefined> = {
  '.glb': { read: readGltf, mostMegabytes: 2000 },
  '.gltf': { read: readGltf, mostMegabytes: 500 },
  '.obj': { read: readObj, mostMegabytes: 500 },
  '.stl': { read: readStl, mostMegabytes: 500 },
  '.ply': { read: readPly, mostMegabytes: 500 },
};

export function isModelPath(path: string): boolean {
  return FORMATS[extname(path).toLowerCase()] !== undefined;
}

/** Throws, without reading it, for a file that is of no known format, empty, too large or a cut-off GLB. */
export async function checkFile(path: string): Promise<Format> {
  const format = FORMATS[extname(path).toLowerCase()];
  if (!format) throw new Error(`its extension is none of ${Object.keys(FORMATS).join(', ')}`);
  const { size } = await stat(path);
  if (size === 0) throw new Error('it is empty');
  if (size > format.mostMegabytes * 1e6) {
    throw new Error(
      `it has ${Math.ceil(size / 1e6)} MB, and the limit is ${format.mostMegabytes}. Split it into files`,
    );
  }
  if (format === FORMATS['.glb']) checkGlbLength(await buffer(createReadStream(path, { end: 63 })), size);
  return format;
}

/** A file of any format, turned to y up and scaled. */
export async function readInput(path: string, surroundings: Surroundings): Promise<Input> {
  const { read } = await checkFile(path);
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

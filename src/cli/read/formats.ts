import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { checkGlbLength } from '../../formats/glb';
import type { Input } from './input';
import type { Surroundings } from './surroundings';

interface Format {
  loadReader: () => Promise<(file: Uint8Array, surroundings: Surroundings) => Input | Promise<Input>>;
  /** Node holds a string of at most 512 MB, and reads a file of at most 2 GB. */
  mostMegabytes: number;
}

const FORMATS: Record<string, Format | undefined> = {
  '.glb': { loadReader: async () => (await import('./gltf')).readGltf, mostMegabytes: 2000 },
  '.gltf': { loadReader: async () => (await import('./gltf')).readGltf, mostMegabytes: 500 },
  '.obj': { loadReader: async () => (await import('./obj')).readObj, mostMegabytes: 500 },
  '.stl': { loadReader: async () => (await import('./stl')).readStl, mostMegabytes: 500 },
  '.ply': { loadReader: async () => (await import('./ply')).readPly, mostMegabytes: 500 },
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

import { readdir, readFile, rm } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { isBuiltTileset } from '../../levels/tileset/read-index';
import { FileError } from '../errors';
import { hashFile } from '../hash';
import { INDEX_NAME, type Store } from './store';

const TILE_NAME = /^[\da-f]{24}\.\w+$/;
const WORK_NAME = /^[\da-f]{24}\.(job|points)$|^[\da-f-]{36}\.draft$/;

/** Throws when the output cannot be written, or holds a `tileset.json` that is someone else's. */
export async function checkOutput({ folder }: Store): Promise<void> {
  const path = join(folder, INDEX_NAME);
  const text = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return null;
    throw new FileError(folder, error.code === 'ENOTDIR' ? 'it is a file, and the output must be a folder' : error);
  });
  if (text === null || isOurs(text)) return;
  throw new FileError(path, 'it is not from r3f-lod, and is left alone. Choose another output folder');
}

/** Deletes the command's own files that are no longer `used`. A tile is known by a name that is its bytes' hash. */
export async function tidy({ tilesFolder, workFolder }: Store, used: ReadonlySet<string>): Promise<void> {
  const listUnused = async (folder: string, pattern: RegExp): Promise<string[]> =>
    (await readdir(folder, { withFileTypes: true }))
      .filter((entry) => entry.isFile() && pattern.test(entry.name) && !used.has(entry.name))
      .map(({ name }) => join(folder, name));
  for (const path of await listUnused(workFolder, WORK_NAME)) await rm(path, { force: true });
  for (const path of await listUnused(tilesFolder, TILE_NAME)) {
    if ((await hashFile(path)) === parse(path).name) await rm(path);
  }
}

function isOurs(text: string): boolean {
  try {
    return isBuiltTileset(JSON.parse(text));
  } catch {
    return false;
  }
}

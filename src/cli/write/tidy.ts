import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { isBuiltTileset } from '../../formats/tileset/read-index';
import { FileError } from '../errors';
import { hashFile } from '../hash';
import { INDEX_NAME, STORED_NAME, type Store } from './store';

const DRAFT_NAME = /^[\da-f-]{36}\.draft$/;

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

/**
 * Leaves only the `published` files in `tiles/`. Those that a later build may reuse are `kept` in the work folder, and
 * the command's others are deleted. A tile is known by a name that is its bytes' hash.
 */
export async function tidy(store: Store, published: ReadonlySet<string>, kept: ReadonlySet<string>): Promise<void> {
  const { tilesFolder, workFolder } = store;
  for (const name of await listOwnFiles(tilesFolder)) {
    const path = join(tilesFolder, name);
    if (!published.has(name) && (await hashFile(path)) === parse(name).name) await rename(path, join(workFolder, name));
  }
  for (const name of await listOwnFiles(workFolder))
    if (!kept.has(name)) await rm(join(workFolder, name), { force: true });
}

async function listOwnFiles(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() && (STORED_NAME.test(entry.name) || DRAFT_NAME.test(entry.name)))
    .map(({ name }) => name);
}

function isOurs(text: string): boolean {
  try {
    return isBuiltTileset(JSON.parse(text));
  } catch {
    return false;
  }
}

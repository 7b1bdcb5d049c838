import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { FileError } from './errors';
import { hashFile } from './hash';
import { checkFile, isModelPath } from './read/formats';
import { INDEX_NAME, Store, STORED_NAME, TILES_FOLDER } from './write/store';

export interface InputFile {
  /** Absolute. */
  path: string;
  /** From the folder that it was found in, with forward slashes. */
  name: string;
}

/** The model files among `paths` and under them, but for the tiles of any build, in an order that is the same everywhere. Throws for a bad one. */
export async function findInputs(paths: readonly string[], output: string): Promise<InputFile[]> {
  if (paths.length === 0) throw new Error('no input is given');
  const tilesFolder = await realpath(new Store(output).tilesFolder).catch(() => null);
  const inputs = new Map<string, InputFile>();
  const isBuiltTile = createTileTest();

  const visit = async (path: string, top: string | null): Promise<void> => {
    const real = await realpath(path);
    if (visited.has(real)) return;
    visited.add(real);
    if (!(await stat(real)).isDirectory()) {
      if ((top || dirname(real) === tilesFolder) && (await isBuiltTile(real))) {
        if (top) return;
        throw new Error("it is one of the output's own tiles");
      }
      await checkFile(path);
      inputs.set(real, { path, name: top ? relative(top, path).replaceAll(sep, '/') : basename(path) });
      return;
    }
    for (const entry of (await readdir(path, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const child = join(path, entry.name);
      const isFolder =
        entry.isDirectory() || (entry.isSymbolicLink() && (await stat(child).catch(() => null))?.isDirectory());
      // Hidden files include the "._model.glb" that macOS leaves.
      if (!entry.name.startsWith('.') && (isFolder || isModelPath(child))) await visitNaming(child, top ?? path);
    }
  };
  const visitNaming = (path: string, top: string | null): Promise<void> =>
    visit(path, top).catch((cause) => Promise.reject(cause instanceof FileError ? cause : new FileError(path, cause)));

  const visited = new Set<string>();
  for (const path of paths) await visitNaming(resolve(path), null);
  if (inputs.size === 0) throw new FileError(paths.join(', '), 'it holds no glTF, GLB, OBJ, STL or PLY file');
  return [...inputs.values()];
}

/** A tile is named for its bytes. A damaged one no longer is, but its index still names it. */
function createTileTest(): (path: string) => Promise<boolean> {
  const namesByFolder = new Map<string, Set<string>>();
  return async (path) => {
    const [folder, name] = [dirname(path), basename(path)];
    if (basename(folder) !== TILES_FOLDER || !STORED_NAME.test(name)) return false;
    if (!namesByFolder.has(folder)) namesByFolder.set(folder, await listIndexedNames(folder));
    return namesByFolder.get(folder)!.has(name) || (await hashFile(path)) === parse(name).name;
  };
}

async function listIndexedNames(tilesFolder: string): Promise<Set<string>> {
  const nested = (await readdir(tilesFolder)).filter((name) => name.endsWith('.json') && STORED_NAME.test(name));
  const names = new Set<string>();
  for (const index of [join('..', INDEX_NAME), ...nested]) {
    const text = await readFile(join(tilesFolder, index), 'utf8').catch(() => '');
    if (text.includes('"r3fLod"')) for (const [name] of text.matchAll(/\w+\.glb/g)) names.add(name);
  }
  return names;
}

import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, relative, resolve, sep } from 'node:path';
import { FileError } from './errors';
import { checkFile, isModelPath } from './read/formats';
import { Store } from './write/store';

export interface InputFile {
  /** Absolute. */
  path: string;
  /** From the folder that it was found in, with forward slashes. */
  name: string;
}

/** The model files among `paths` and under them, in an order that is the same everywhere. Throws for a bad one. */
export async function findInputs(paths: readonly string[], output: string): Promise<InputFile[]> {
  if (paths.length === 0) throw new Error('no input is given');
  const tilesFolder = await realpath(new Store(output).tilesFolder).catch(() => null);
  const inputs = new Map<string, InputFile>();

  const visit = async (path: string, top: string | null): Promise<void> => {
    const real = await realpath(path);
    if (real === tilesFolder && top) return;
    if (tilesFolder && (real + sep).startsWith(tilesFolder + sep))
      throw new Error("it lies among the output's own tiles");
    if (visited.has(real)) return;
    visited.add(real);
    if (!(await stat(real)).isDirectory()) {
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

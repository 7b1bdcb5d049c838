import { readFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { GlbWriter } from '../../formats/glb';
import { FileError } from '../errors';
import { checkFile } from '../read/formats';
import { openGltf } from '../read/gltf-loader';
import { readUri } from '../read/gltf-resources';
import { readMaterials } from '../read/material';
import { isUrl, Surroundings } from '../read/surroundings';
import { DEFAULT_SETTINGS } from '../settings';
import { INDEX_NAME, STORED_NAME, TILES_FOLDER } from '../write/store';

/** A model and the files that it refers to, and no others. They are read at each request, so that a new export shows. */
export interface ServedModel {
  /** The name of the model's own file. */
  entry: string;
  read(name: string): Promise<Uint8Array | undefined>;
}

const GLB_NAME = 'model.glb';

export function serveTileset(indexPath: string): ServedModel {
  return {
    entry: INDEX_NAME,
    async read(name) {
      if (name === INDEX_NAME) return readFile(indexPath);
      const isTile = posix.dirname(name) === TILES_FOLDER && STORED_NAME.test(posix.basename(name));
      return isTile ? readFile(join(dirname(indexPath), name)) : undefined;
    },
  };
}

/** Its files are found as `build` finds them, and served by number. Throws for one that is missing. */
export async function serveGltf(path: string): Promise<ServedModel> {
  const surroundings = new Surroundings(path, DEFAULT_SETTINGS, { decodesImages: false });
  const uris = new Map<string, string>();
  const renumber = async (): Promise<Uint8Array> => {
    await checkFile(path);
    const { json, binary } = openGltf(await readFile(path));
    const usedImages = new Set<unknown>();
    readMaterials(json, (index) => (usedImages.add(json.images?.[index]), null));
    for (const [at, resource] of [...(json.buffers ?? []), ...(json.images ?? [])].entries()) {
      const { uri } = resource;
      if (!uri || isUrl(uri)) continue;
      if (usedImages.has(resource)) await surroundings.readImage(uri, () => readUri(uri, surroundings));
      uris.set((resource.uri = `${at}-${posix.basename(uri).replace(/[^\w.-]/g, '_')}`), uri);
    }
    const writer = new GlbWriter();
    if (binary) writer.add(new Uint8Array(binary));
    return writer.finish(json);
  };
  await renumber().catch((cause) => Promise.reject(new FileError(path, cause)));
  return {
    entry: GLB_NAME,
    read: async (name) =>
      name === GLB_NAME ? renumber() : uris.has(name) ? readUri(uris.get(name)!, surroundings) : undefined,
  };
}

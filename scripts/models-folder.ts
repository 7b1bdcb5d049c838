import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { Connect, Plugin } from 'vite';

/** The folder of third-party models that `R3F_LOD_MODELS` names, if it is set. */
export const modelsFolder = process.env.R3F_LOD_MODELS ? resolve(process.env.R3F_LOD_MODELS) : undefined;

/** Every file of that folder, as sorted paths like `twin/street-lamp.glb`. Empty when there is no folder. */
export function listModelFiles(): string[] {
  if (!modelsFolder) return [];
  if (!existsSync(modelsFolder)) throw new Error(`R3F_LOD_MODELS names ${modelsFolder}, which does not exist.`);
  return readdirSync(modelsFolder, { recursive: true, encoding: 'utf8' })
    .filter((file) => statSync(join(modelsFolder, file)).isFile())
    .map((file) => file.replaceAll(sep, '/'))
    .sort();
}

/** Serves the folder at `/models/`, and the list of its files at `/models/index.json`. */
export function serveModels(): Plugin {
  const files = listModelFiles();
  const serve: Connect.SimpleHandleFunction = (request, response) => {
    const file = decodeURIComponent(request.url!.split('?')[0].slice(1));
    if (file === 'index.json') response.end(JSON.stringify(files));
    else if (files.includes(file)) createReadStream(join(modelsFolder!, file)).pipe(response);
    else response.writeHead(404).end();
  };
  return {
    name: 'r3f-lod:models',
    configureServer: (server) => void server.middlewares.use('/models', serve),
    configurePreviewServer: (server) => void server.middlewares.use('/models', serve),
  };
}

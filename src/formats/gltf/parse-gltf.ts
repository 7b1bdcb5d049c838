import { Vector3 } from 'three';
import type { GLTF, GLTFLoader, GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { meshFeaturesPlugin, type ReadTexels } from './mesh-features';
import type { GltfJson } from './gltf-file';
import { msftLodPlugin } from './msft-lod';
import { nodesPlugin } from './nodes';
import { specularGlossinessPlugin } from './specular-glossiness';

/** What the browser and the command do in their own ways. */
export interface GltfHost {
  /** With decoders, and a plugin that gives it the file's buffers. */
  loader: GLTFLoader;
  folderUrl: string;
  readTexels: ReadTexels;
  /** Told of each extension that nothing reads, before anything is loaded. */
  onLeftOut(extension: string): void;
  /** The app's plugins. One that is named for an extension replaces the kit's. */
  extendLoader?: (loader: GLTFLoader) => void;
}

/** Read by the plugins of other names. */
const ALSO_READ = ['KHR_node_visibility', 'EXT_structural_metadata'];

/** Gives a checked file its one meaning, for `src` and for the command. Errors read on from the file's name. */
export async function parseGltf(json: GltfJson, host: GltfHost): Promise<GLTF> {
  const { loader, folderUrl, readTexels, onLeftOut, extendLoader } = host;
  const leftOutPlugin = (parser: GLTFParser): GLTFLoaderPlugin => ({
    name: 'r3f-lod:left-out',
    async beforeRoot() {
      for (const name of json.extensionsUsed ?? [])
        if (!parser.extensions[name] && !ALSO_READ.includes(name)) onLeftOut(name);
    },
  });
  loader
    .register(leftOutPlugin)
    .register(nodesPlugin)
    .register(msftLodPlugin)
    .register(centerPlugin)
    .register(specularGlossinessPlugin)
    .register((parser) => meshFeaturesPlugin(parser, readTexels));
  extendLoader?.(loader);
  renameMeshopt(json);
  try {
    // three takes parsed JSON too, though its types do not say so. It would print the extensions that it does not know.
    return await loader.parseAsync({ ...json, extensionsRequired: [] } as never, folderUrl);
  } catch (cause) {
    // Draco rejects with its worker's message.
    const { message, error } = Object(cause) as { message?: string; error?: string };
    throw new Error(`could not be read (${message ?? error ?? String(cause)}). Check it with the glTF Validator.`, {
      cause,
    });
  }
}

/** Its two names differ only in what the decoder reads, and an older three knows only the first. */
function renameMeshopt(json: GltfJson): void {
  const [known, newer] = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];
  json.extensionsUsed &&= json.extensionsUsed.map((name) => (name === newer ? known : name));
  for (const { extensions } of json.bufferViews ?? []) if (extensions?.[newer]) extensions[known] = extensions[newer];
}

/** Survey tools keep a model's place apart from its 32-bit vertices. */
function centerPlugin(parser: GLTFParser): GLTFLoaderPlugin {
  const { center } = ((parser.json as GltfJson).extensions?.CESIUM_RTC ?? {}) as { center?: number[] };
  return {
    name: 'CESIUM_RTC',
    async afterRoot({ scenes }) {
      if (center) for (const scene of scenes) scene.position.add(new Vector3().fromArray(center));
    },
  };
}

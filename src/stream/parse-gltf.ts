import { Texture, type InstancedMesh, type Mesh, type Object3D, type SkinnedMesh } from 'three';
import { GLTFLoader, type GLTF } from 'three/addons/loaders/GLTFLoader.js';
import type { Decoders } from './decoders';
import type { GltfFile } from './gltf-file';
import { resourcesPlugin, type ResourceRequest } from './gltf-resources';
import { msftLodPlugin } from './msft-lod';
import { pacingPlugin } from './pacing';

export interface ParseRequest extends Pick<ResourceRequest, 'baseUrl' | 'read' | 'onFailure'> {
  file: GltfFile;
  /** Aborted when the model is no longer wanted. */
  signal: AbortSignal;
  decoders: Decoders;
  extendLoader?: (loader: GLTFLoader) => void;
}

/** What the file's scenes hold is freed when the request's signal aborts. */
export async function parseGltf(request: ParseRequest): Promise<GLTF> {
  const { file, baseUrl, signal } = request;
  const onBitmap = (bitmap: ImageBitmap): void => closeOnAbort(bitmap, signal);
  const loader = new GLTFLoader()
    .register((parser) => resourcesPlugin(parser, { ...request, getBinary: () => file.binary, onBitmap }))
    .register((parser) => pacingPlugin(parser, signal))
    .register(msftLodPlugin);
  signal.throwIfAborted();
  await request.decoders.attach(loader, file.json.extensionsUsed ?? []);
  signal.throwIfAborted();
  request.extendLoader?.(loader);
  // three takes parsed JSON too, though its types do not say so.
  const gltf = await loader.parseAsync(file.json as never, baseUrl.slice(0, baseUrl.lastIndexOf('/') + 1));
  if (!gltf.scene) throw new Error('it has no scene');

  // Listed now, so that what an app adds to the scene later is left alone.
  const resources = listResources(gltf.scenes);
  signal.addEventListener('abort', () => resources.forEach((resource) => resource.dispose()));
  return gltf;
}

function listResources(scenes: Object3D[]): Set<{ dispose(): void }> {
  const resources = new Set<{ dispose(): void }>();
  const addResourcesOf = (object: Object3D): void => {
    const { geometry, material, skeleton } = object as Partial<Mesh & SkinnedMesh>;
    if (geometry) resources.add(geometry);
    if (skeleton) resources.add(skeleton);
    if ('isInstancedMesh' in object) resources.add(object as InstancedMesh);
    for (const each of [material ?? []].flat()) {
      if (resources.has(each)) continue;
      resources.add(each);
      for (const value of Object.values(each)) if (value instanceof Texture) resources.add(value);
    }
  };
  for (const scene of scenes) scene.traverse(addResourcesOf);
  return resources;
}

function closeOnAbort(bitmap: ImageBitmap, signal: AbortSignal): void {
  if (signal.aborted) bitmap.close();
  else signal.addEventListener('abort', () => bitmap.close());
}

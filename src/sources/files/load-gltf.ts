import { Texture, type InstancedMesh, type Mesh, type Object3D, type SkinnedMesh } from 'three';
import { GLTFLoader, type GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { checkGltf } from '../../formats/gltf/check-gltf';
import { parseGltf, type GltfHost } from '../../formats/gltf/parse-gltf';
import type { Decoders } from './decoders';
import type { GltfFile } from '../../formats/gltf/gltf-file';
import { resourcesPlugin, type ResourceRequest } from './gltf-resources';
import { readBitmapTexels } from './images';
import { pacingPlugin } from './pacing';

export interface GltfRequest
  extends Pick<ResourceRequest, 'baseUrl' | 'read' | 'onFailure'>, Pick<GltfHost, 'onLeftOut' | 'extendLoader'> {
  file: GltfFile;
  /** Aborted when the model is no longer wanted. */
  signal: AbortSignal;
  decoders: Decoders;
}

/** Of meshes, in one file. */
const MOST_COPIES = 10_000_000;

/** What the file's scenes hold is freed when the request's signal aborts. Errors read on from the file's name. */
export async function loadGltf(request: GltfRequest): Promise<GLTF & { textures: Texture[] }> {
  const { file, baseUrl, signal } = request;
  const onBitmap = (bitmap: ImageBitmap): void => closeOnAbort(bitmap, signal);
  const loader = new GLTFLoader()
    .register((parser) => resourcesPlugin(parser, { ...request, getBinary: () => file.binary, onBitmap }))
    .register((parser) => pacingPlugin(parser, signal));
  checkGltf(file.json, MOST_COPIES);
  signal.throwIfAborted();
  await request.decoders.attach(loader, file.json.extensionsUsed ?? []);
  signal.throwIfAborted();
  const gltf = await parseGltf(file.json, {
    ...request,
    loader,
    folderUrl: baseUrl.slice(0, baseUrl.lastIndexOf('/') + 1),
    readTexels: async (texture, parser) => readBitmapTexels((await parser.getDependency('texture', texture)).image),
  });

  // Listed now, so that what an app adds to the scene later is left alone.
  const resources = listResources(gltf.scenes);
  signal.addEventListener('abort', () => resources.forEach((resource) => resource.dispose()));
  return { ...gltf, textures: [...resources].filter((resource) => resource instanceof Texture) };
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

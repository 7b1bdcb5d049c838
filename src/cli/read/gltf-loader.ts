import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { Object3D } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { checkGltf, checkLimit, countMeshTriangles } from '../../formats/gltf/check-gltf';
import { readGltfFile, type GltfFile } from '../../formats/gltf/gltf-file';
import { parseGltf } from '../../formats/gltf/parse-gltf';
import { describeError } from '../errors';
import { createDracoLoader } from './draco';
import { GltfResources } from './gltf-resources';
import { MOST_COPIES, MOST_TRIANGLES } from './input';
import type { Material } from './material';
import type { Surroundings } from './surroundings';

/** Loads the default scene as the browser does. A mesh's material holds only its place in `materials`, as `userData.index`. */
export async function loadGltfScene(
  bytes: Uint8Array,
  surroundings: Surroundings,
): Promise<{ scene: Object3D; materials: Material[] }> {
  const file = openGltf(bytes);
  const { json } = file;
  const { warnings } = surroundings;
  if (json.animations?.length) warnings.add('animations are left out, and the model is in its rest pose');
  if (json.extensionsUsed?.includes('KHR_lights_punctual')) warnings.add('lights are left out');
  Object.assign(json, { scenes: [json.scenes![json.scene ?? 0]], scene: 0, animations: [] });

  const resources = new GltfResources(file, surroundings);
  await MeshoptDecoder.ready;
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register((parser) => resources.plugInto(parser));
  if (json.extensionsUsed?.includes('KHR_draco_mesh_compression')) loader.setDRACOLoader(await createDracoLoader());
  let unknown: string | undefined;
  const parsed = await parseGltf(json, {
    loader,
    folderUrl: '',
    readTexels: async (texture) => resources.readTexels(texture),
    onLeftOut(extension) {
      if (json.extensionsRequired?.includes(extension)) unknown = extension;
      warnings.add(`the extension ${extension} is left out`);
    },
  }).catch((error: Error) => error);
  if (unknown) throw new Error(`it requires the extension ${unknown}, which is not read here. Export it without that`);
  if (parsed instanceof Error) throw resources.failure ?? new Error(`it ${parsed.message}`, { cause: parsed });
  return { scene: parsed.scene, materials: await resources.readMaterials() };
}

/** Throws for a file that is damaged or past a limit, before anything is allocated for it. */
export function openGltf({ buffer, byteOffset, length }: Uint8Array): GltfFile {
  try {
    const file = readGltfFile(
      (length === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + length)) as ArrayBuffer,
    );
    checkGltf(file.json, MOST_COPIES);
    for (const mesh of file.json.meshes ?? [])
      checkLimit(countMeshTriangles(file.json, mesh), MOST_TRIANGLES, 'triangles in one mesh');
    return file;
  } catch (cause) {
    throw new Error(`it ${describeError(cause)}`, { cause });
  }
}

import { Box3, Group, LoadingManager, MeshStandardMaterial, Vector3, type Object3D, type WebGLRenderer } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { isGltf, modelUrl } from './model-files';
import { listMeshes } from './scene-data';

const draco = new DRACOLoader();
const ktx2 = new KTX2Loader();
// Some files name a KTX2 image where the format asks for a PNG or a JPEG.
const manager = new LoadingManager().addHandler(/\.ktx2$/, ktx2);

/** Loads a file of that folder with three's own loaders. KTX2 textures need the `renderer`. */
export async function loadModel(file: string, renderer?: WebGLRenderer): Promise<Object3D> {
  if (!isGltf(file)) return loadObj(modelUrl(file));
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  if (renderer) loader.setKTX2Loader(ktx2.detectSupport(renderer));
  return (await loader.loadAsync(modelUrl(file))).scene;
}

/** Smooth and in a plain clay, since a bare OBJ has neither normals nor a material. */
async function loadObj(url: string): Promise<Object3D> {
  const object = await new OBJLoader().loadAsync(url);
  for (const mesh of listMeshes(object)) {
    mesh.geometry = mergeVertices(mesh.geometry.deleteAttribute('normal'));
    mesh.geometry.computeVertexNormals();
    mesh.material = new MeshStandardMaterial({ color: 0xb0a48c, roughness: 0.9 });
  }
  return object;
}

/** Scaled so that its longest side is `lengthM`, and casting shadows. */
export function standOnOrigin(object: Object3D, lengthM: number): Object3D {
  const bounds = new Box3().setFromObject(object, true);
  const scale = lengthM / Math.max(...bounds.getSize(new Vector3()));
  for (const mesh of listMeshes(object)) mesh.castShadow = mesh.receiveShadow = true;
  const fitted = new Group().add(object);
  fitted.scale.setScalar(scale);
  bounds.getCenter(fitted.position).setY(bounds.min.y).multiplyScalar(-scale);
  return new Group().add(fitted);
}

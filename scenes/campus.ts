import { PointLight } from 'three';
import { createEnvironment } from './daylight';
import { loadModel, standOnOrigin } from './load-model';
import { fillLots } from './lots';
import type { SceneData } from './scene-data';

const KINDS = [
  { file: 'bim-duplex-architecture.glb', lengthM: 18, copies: 400, isBuilding: true },
  { file: 'building-residential/scene.gltf', lengthM: 18, copies: 80, isBuilding: true },
  { file: 'building-littlest-tokyo.glb', lengthM: 18, copies: 8, isBuilding: true },
  { file: 'tree-pine/scene.gltf', lengthM: 14, copies: 1800, isBuilding: false },
  { file: 'tree-oaks/scene.gltf', lengthM: 18, copies: 200, isBuilding: false },
];

/** Glazed buildings and trees from the `twin` folder of `R3F_LOD_MODELS`. `scale` multiplies the copies. */
export async function loadCampus({ scale = 1, seed = 1 } = {}): Promise<SceneData> {
  const objects = await Promise.all(
    KINDS.map(async ({ file, lengthM }) => standOnOrigin(await loadModel(`twin/${file}`), lengthM)),
  );
  const counts = KINDS.map(({ copies }) => Math.ceil(copies * scale));
  const scene = fillLots(
    objects,
    counts,
    counts.reduce((sum, count) => sum + count),
    seed,
  );
  for (const model of scene.models) model.isBuilding = KINDS[objects.indexOf(model.object)]?.isBuilding;
  const lamp = new PointLight(0xffd9a0, 4000);
  lamp.position.set(0, 30, 150);
  scene.lights.add(lamp);
  return { ...scene, environment: createEnvironment() };
}

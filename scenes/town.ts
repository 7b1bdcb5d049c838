import { Box3, Group, Vector3, type Object3D } from 'three';
import { createDaylight } from './daylight';
import { createLand } from './land';
import { loadModel } from './load-model';
import { selectModels } from './model-files';
import { createRandom } from './random';
import { countTriangles, listMeshes, place, type SceneData } from './scene-data';

const LOT_M = 20;
/** Files come in any unit, so each model is scaled to a likely length for the first word of its name. */
const LENGTHS_M: Record<string, number | undefined> = {
  tree: 14,
  vehicle: 9,
  street: 6,
  cad: 6,
  machine: 6,
  scan: 8,
  statue: 8,
};

/**
 * A town of the models in the `twin` folder of `R3F_LOD_MODELS`. Each model has an equal share of the triangles,
 * so light ones such as trees are common and heavy ones such as statues are rare.
 */
export async function loadTown({ copies = 2000, seed = 1 } = {}): Promise<SceneData> {
  const response = await fetch('/models/index.json');
  const files = selectModels(response.ok ? await response.json() : []).filter((file) => file.startsWith('twin/'));
  if (files.length === 0) throw new Error('The town needs R3F_LOD_MODELS to name a folder with models in twin/.');
  const objects = await Promise.all(
    files.map(async (file) => standOnOrigin(await loadModel(file), LENGTHS_M[file.split(/[/-]/)[1]] ?? 0.9 * LOT_M)),
  );

  const weights = objects.map((object) => 1 / countTriangles(object));
  const totalWeight = weights.reduce((sum, weight) => sum + weight);
  const counts = weights.map((weight) => Math.ceil((copies * weight) / totalWeight));
  const across = Math.ceil(Math.sqrt(copies + objects.length));
  const random = createRandom(seed);
  const lots = random.shuffle(
    Array.from({ length: across ** 2 }, (_, lot) => ({
      x: ((lot % across) - Math.floor(across / 2) + 0.5) * LOT_M,
      z: (Math.floor(lot / across) - Math.floor(across / 2) + 0.5) * LOT_M,
      // Just clear of the ground, which a model's own floor would flicker against.
      y: 0.05,
      turnRad: (random.integer(0, 3) * Math.PI) / 2,
    })),
  );

  const halfM = (across * LOT_M) / 2;
  return {
    models: [place(createLand(0x8f9e6c)), ...objects.map((object, at) => place(object, lots.splice(0, counts[at])))],
    views: [
      {
        name: 'street',
        position: [0, 2, 0.5 * halfM],
        target: [-20, 6, 0.5 * halfM - 100],
        velocity: [0, 0, -10],
        nearM: 0.5,
      },
      {
        name: 'roof',
        position: [0, 40, 0.6 * halfM],
        target: [-30, 0, 0.6 * halfM - 130],
        velocity: [-12, 0, -8],
        nearM: 2,
      },
      {
        name: 'aerial',
        position: [0.5 * halfM, 0.8 * halfM, 1.3 * halfM],
        target: [0.1 * halfM, 0, 0.25 * halfM],
        velocity: [-30, 0, 0],
        nearM: 10,
      },
    ],
    ...createDaylight(1.5 * halfM),
  };
}

function standOnOrigin(object: Object3D, lengthM: number): Object3D {
  const bounds = new Box3().setFromObject(object, true);
  const scale = lengthM / Math.max(...bounds.getSize(new Vector3()));
  for (const mesh of listMeshes(object)) mesh.castShadow = mesh.receiveShadow = true;
  const fitted = new Group().add(object);
  fitted.scale.setScalar(scale);
  bounds.getCenter(fitted.position).setY(bounds.min.y).multiplyScalar(-scale);
  return new Group().add(fitted);
}

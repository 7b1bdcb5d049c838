import { loadModel, standOnOrigin } from './load-model';
import { fillLots, LOT_M } from './lots';
import { selectModels } from './model-files';
import { countTriangles, type SceneData } from './scene-data';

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
  return fillLots(objects, counts, copies + objects.length, seed);
}

import { Group, Mesh } from 'three';
import { countTriangles } from '../../scenes/scene-data';
import { mergeByMaterial } from '../peers/pieces';
import { simplifyToShare } from '../peers/simplify';
import type { ModelCheck, SizePx } from './picture-check';

const STEPS_PER_HALVING = 4;
const FEWEST_TRIANGLES = 8;

/**
 * The triangles of the cheapest plain meshoptimizer level that passes in every shot. Levels lie 19% apart and
 * are searched by halves, on the assumption that a finer level does not look worse.
 */
export async function findCheapestPlainLevel(check: ModelCheck, sizePx: SizePx): Promise<number> {
  const pieces = mergeByMaterial(check.source);
  let triangles = countTriangles(check.source);
  let [passing, failing] = [0, Math.ceil(STEPS_PER_HALVING * Math.log2(triangles / FEWEST_TRIANGLES))];
  while (failing - passing > 1) {
    const step = Math.floor((passing + failing) / 2);
    const share = 0.5 ** (step / STEPS_PER_HALVING);
    const level = new Group().add(
      ...pieces.map(({ geometry, material }) => new Mesh(simplifyToShare(geometry, share), material)),
    );
    if (await check.passes(level, sizePx)) [passing, triangles] = [step, countTriangles(level)];
    else failing = step;
  }
  return triangles;
}

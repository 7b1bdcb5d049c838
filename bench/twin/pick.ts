import { Raycaster, Vector2, type Camera, type Object3D } from 'three';
import { createRandom } from '../../scenes/random';

export interface PickResult {
  /** The first ray of all, which may have to build something. */
  firstMs: number;
  /** Over rays at new spots, straight after the first. */
  coldMeanMs: number;
  /** Over rays at other spots, once what those started has been built. */
  meanMs: number;
  worstMs: number;
  /** These two are the same for all who are right. */
  hitShare: number;
  meanDistanceM: number;
}

const RAYS = 2000;

/** Casts rays from random pixels as R3F does for a pointer: all hits, sorted. */
export async function timePicks(root: Object3D, camera: Camera, settle: () => Promise<void>): Promise<PickResult> {
  const random = createRandom(1);
  const raycaster = new Raycaster();
  const pick = (): { ms: number; distance: number | undefined } => {
    raycaster.setFromCamera(new Vector2(random.between(-1, 1), random.between(-1, 1)), camera);
    const startMs = performance.now();
    const [nearest] = raycaster.intersectObject(root);
    return { ms: performance.now() - startMs, distance: nearest?.distance };
  };
  const pickMany = async (): Promise<ReturnType<typeof pick>[]> => {
    const picks = [];
    while (picks.length < RAYS) {
      // Workers' replies get their turn, as they would between a pointer's events.
      if (picks.length % 10 === 0) await new Promise((resolve) => setTimeout(resolve));
      picks.push(pick());
    }
    await settle();
    return picks;
  };

  const first = pick();
  const cold = await pickMany();
  const picks = await pickMany();
  const distances = picks.flatMap(({ distance }) => distance ?? []);
  return {
    firstMs: first.ms,
    coldMeanMs: mean(cold.map(({ ms }) => ms)),
    meanMs: mean(picks.map(({ ms }) => ms)),
    worstMs: Math.max(...picks.map(({ ms }) => ms)),
    hitShare: distances.length / RAYS,
    meanDistanceM: mean(distances),
  };
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

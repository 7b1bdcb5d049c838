import type { Object3D } from 'three';
import { createDaylight } from './daylight';
import { createLand } from './land';
import { createRandom } from './random';
import { place, type SceneData } from './scene-data';

export const LOT_M = 20;

/** Scatters `counts` copies of each object over at least `lotCount` square lots, with three views of them. */
export function fillLots(objects: Object3D[], counts: number[], lotCount: number, seed: number): SceneData {
  const across = Math.ceil(Math.sqrt(lotCount));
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

import { createDaylight } from './daylight';
import { createLand } from './land';
import { createRandom } from './random';
import { packPlacements, place, type SceneData, type SceneModel } from './scene-data';
import { createTree, SPECIES } from './tree';

const SPACING_M = 9;
const CIRCLE_RADIUS_M = 6;

/** Copies of one tree, from 10,000 to 1,000,000. That many of them may be `moving`, each round a circle. */
export function createForest({ trees = 10_000, moving = 0, seed = 1 } = {}): SceneData {
  const random = createRandom(seed);
  const across = Math.ceil(Math.sqrt(trees));
  const halfM = (across * SPACING_M) / 2;
  const object = createTree(SPECIES[0], random);
  const placements = packPlacements(trees, (index) => ({
    x: ((index % across) + random.between(0.1, 0.9)) * SPACING_M - halfM,
    z: (Math.floor(index / across) + random.between(0.1, 0.9)) * SPACING_M - halfM,
    turnRad: random.between(0, 2 * Math.PI),
    scale: random.between(0.8, 1.3),
  }));
  const drift: SceneModel['drift'] = {
    everyNth: Math.round(trees / moving),
    positionAt(index, seconds, target) {
      target.fromArray(placements, 16 * index + 12);
      target.x += CIRCLE_RADIUS_M * Math.cos(index + seconds);
      target.z += CIRCLE_RADIUS_M * Math.sin(index + seconds);
      return target;
    },
  };
  return {
    models: [place(createLand(0x66853f)), { object, placements, ...(moving > 0 && { drift }) }],
    views: [
      {
        name: 'canopy',
        position: [0, 45, 0.6 * halfM],
        target: [0, 0, 0.6 * halfM - 160],
        velocity: [0, 0, -20],
        nearM: 1,
      },
    ],
    ...createDaylight(1.5 * halfM),
  };
}

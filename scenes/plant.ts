import {
  BoxGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Group,
  LatheGeometry,
  Mesh,
  MeshStandardMaterial,
  TorusGeometry,
  Vector2,
  type BufferGeometry,
} from 'three';
import { createDaylight } from './daylight';
import { createLand } from './land';
import { createRandom, type Random } from './random';
import { place, type SceneData } from './scene-data';

const BAY_M = 4;
const TIER_M = 2.6;
const TIERS = 4;
/** After this many bays comes an aisle. */
const BAYS_PER_UNIT = 5;
/** The first paints are bare metal. */
const STEELS = 2;
const PAINTS = [0xe2e6ea, 0xaab4bd, 0x3f7cb5, 0xd9a832, 0xbf4b39, 0x4f9468];

/** Each makes a part of its own size, which fits a bay. */
const PART_KINDS: Record<string, (random: Random) => BufferGeometry> = {
  pipe(random) {
    const [radius, flange, half] = [random.between(0.12, 0.4), random.between(0.08, 0.16), BAY_M / 2];
    const end = [
      [0, half],
      [radius + flange, half],
      [radius + flange, half - 0.1],
      [radius, half - 0.1],
    ];
    const profile = [
      ...end.map(([r, y]) => new Vector2(r, -y)),
      ...end.toReversed().map(([r, y]) => new Vector2(r, y)),
    ];
    return new LatheGeometry(profile, 20).rotateZ(Math.PI / 2);
  },
  vessel: (random) => new CapsuleGeometry(random.between(0.5, 0.9), random.between(1, 2), 6, 24).rotateZ(Math.PI / 2),
  tank(random) {
    const radius = random.between(0.6, 1.5);
    return new CylinderGeometry(radius * random.between(0.7, 1), radius, TIER_M, 40);
  },
  elbow: (random) => new TorusGeometry(random.between(0.8, 1.2), random.between(0.12, 0.35), 12, 20, Math.PI),
  cabinet: (random) => new BoxGeometry(random.between(0.8, 2.4), TIER_M, random.between(0.6, 1.6)),
};

/** A process plant as one model, in which every part is a named mesh with a geometry of its own. */
export function createPlant({ parts = 10_000, seed = 1 } = {}): SceneData {
  const random = createRandom(seed);
  const materials = PAINTS.map((color) => new MeshStandardMaterial({ color, roughness: 0.55, metalness: 0.15 }));
  const across = Math.ceil(Math.sqrt(parts / TIERS));
  const offsetM = (bay: number): number => (bay + Math.floor(bay / BAYS_PER_UNIT)) * BAY_M;
  const halfM = offsetM(across - 1) / 2;

  const plant = new Group();
  for (let index = 0; index < parts; index++) {
    const [bay, tier] = [Math.floor(index / TIERS), index % TIERS];
    const kind = random.pick(tier === 0 ? ['tank', 'cabinet', 'vessel'] : ['pipe', 'pipe', 'vessel', 'elbow']);
    // Parts are steel, but for those of every third run, which have the colour of what flows in it.
    const run = (tier % 2 === 0 ? Math.floor(bay / across) : bay % across) + tier;
    const paint = tier > 0 && run % 3 === 0 ? STEELS + (run % (PAINTS.length - STEELS)) : random.integer(0, STEELS - 1);
    const part = new Mesh(PART_KINDS[kind](random), materials[paint]);
    part.name = `${kind}-${index}`;
    part.position.set(offsetM(bay % across) - halfM, (tier + 0.5) * TIER_M, offsetM(Math.floor(bay / across)) - halfM);
    part.rotation.y = (tier * Math.PI) / 2;
    part.castShadow = part.receiveShadow = true;
    plant.add(part);
  }
  return {
    models: [place(createLand(0x77787a)), { ...place(plant), isAssembly: true }],
    views: [
      {
        name: 'overview',
        position: [0.9 * halfM, 0.8 * halfM + 10, 1.6 * halfM],
        target: [0, 0, 0.2 * halfM],
        velocity: [-10, 0, 0],
        nearM: 1,
      },
    ],
    ...createDaylight(1.5 * halfM),
  };
}

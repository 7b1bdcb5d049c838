import { createDaylight } from '../daylight';
import { rectangle } from '../footprint';
import { createRandom, type Random } from '../random';
import { countCopies, place, type Placement, type SceneData, type SceneModel, type SceneView } from '../scene-data';
import { createBuilding } from './building';
import { createCountryside } from './countryside';
import { createGround } from './ground';
import { createLamps } from './lamps';
import { createPlan, KERB_M, STREET_M, type Plan } from './plan';
import { plantTrees } from './planting';
import { createTraffic } from './traffic';

export interface ParkOptions {
  /** An odd number. 15 gives 800 buildings and 2,000 trees; 9, 5 and 3 suit weaker devices. */
  blocksAcross?: number;
  seed?: number;
}

const MOST_DESIGNS = 48;
const TREES_PER_BUILDING = 2.5;
const LOT_OFFSET_M = 18;

/** A business park: towers round a garden with a lake, falling away to low blocks at the edge. */
export function createPark({ blocksAcross = 15, seed = 1 }: ParkOptions = {}): SceneData {
  const plan = createPlan(blocksAcross, createRandom(seed));
  const models = [
    place(createCountryside(plan, createRandom(seed + 4))),
    place(createGround(plan)),
    ...raiseBuildings(plan, createRandom(seed + 1)),
    ...plantTrees(plan, 4 * plan.builtBlocks.length * TREES_PER_BUILDING, createRandom(seed + 2)),
    createLamps(plan),
    ...createTraffic(plan, createRandom(seed + 3)),
  ];
  return { models: models.filter(countCopies), views: createViews(plan), ...createDaylight(0.75 * plan.widthM) };
}

/** Four to a block. The lots nearest a point behind the garden tend to get the tallest designs. */
function raiseBuildings({ builtBlocks, widthM, gardenM }: Plan, random: Random): SceneModel[] {
  const lots = builtBlocks
    .flatMap(({ x, z }) => rectangle(2 * LOT_OFFSET_M, 2 * LOT_OFFSET_M, x, z))
    .map(([x, z]) => ({ x, z, remoteness: Math.hypot(x, z + gardenM) + random.between(0, 0.33 * widthM) }))
    .sort((a, b) => b.remoteness - a.remoteness);

  const designs = Math.min(MOST_DESIGNS, lots.length / 4);
  const placements = Array.from({ length: designs }, (): Placement[] => []);
  lots.forEach(({ x, z }, rank) => {
    // Curved, so that the tall designs have few copies and stand out; blurred, so that neighbours differ.
    const design = designs * (0.55 * (rank / lots.length) + 0.45 * (rank / lots.length) ** 6) + random.between(-3, 3);
    const turnRad = (random.integer(0, 3) * Math.PI) / 2;
    placements[Math.max(0, Math.min(designs - 1, Math.floor(design)))].push({ x, y: KERB_M, z, turnRad });
  });
  return placements.map((copies, design) => {
    const height = design / (designs - 1);
    return place(createBuilding(Math.round(7.7 + 19.5 * height + 22 * height ** 4), random), copies);
  });
}

function createViews({ widthM, gardenM }: Plan): SceneView[] {
  const avenue = (gardenM + STREET_M) / 2;
  return [
    {
      name: 'street',
      position: [avenue, 2.2, 0.5 * avenue],
      target: [avenue - 32, 24, 0.5 * avenue - 150],
      velocity: [0, 0, -10],
      nearM: 0.5,
    },
    {
      name: 'roof',
      position: [0.55 * avenue, 105, avenue + 75],
      target: [-0.1 * avenue, 30, -avenue],
      velocity: [-12, 0, -8],
      nearM: 2,
    },
    {
      name: 'aerial',
      position: [0.1 * widthM, 0.53 * widthM, 0.88 * widthM],
      target: [0.02 * widthM, 0, 0.14 * widthM],
      velocity: [-40, 0, 0],
      nearM: 10,
    },
  ];
}

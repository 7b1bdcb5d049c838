import type { Random } from '../random';
import { place, type SceneModel } from '../scene-data';
import { createTree, SPECIES, type Species } from '../tree';
import { FOUNTAIN_PLAZA_M } from './ground';
import { BLOCK_M, KERB_M, PAVEMENT_M, STREET_M, type Plan, type Site } from './plan';

type Planting = Site & { species: Species; scale: number };

const [OAK, LIME, POPLAR] = SPECIES;
const GARDEN_MIX = [OAK, OAK, OAK, LIME, LIME, POPLAR, ...SPECIES];
const TREES_PER_SQUARE = 26;

/** Exactly `count` trees: in the garden, in the squares, and the rest along the streets nearest the middle. */
export function plantTrees(plan: Plan, count: number, random: Random): SceneModel[] {
  const scatter = (trees: number, center: Site, blockM: number, isFree: (x: number, z: number) => boolean) =>
    Array.from({ length: trees }, (): Planting => {
      const reachM = blockM / 2 - PAVEMENT_M - 2;
      let x, z;
      do [x, z] = [random.between(-reachM, reachM), random.between(-reachM, reachM)];
      while (!isFree(x, z));
      return { x: center.x + x, z: center.z + z, species: random.pick(GARDEN_MIX), scale: random.between(1.05, 1.55) };
    });
  const isAshore = (x: number, z: number): boolean =>
    plan.lake.every(([shoreX, shoreZ]) => Math.hypot(x - shoreX, z - shoreZ) > 11) &&
    plan.lake.some(
      ([shoreX, shoreZ]) => shoreX * (x - shoreX) + shoreZ * (z - shoreZ) > 0.2 * (shoreX ** 2 + shoreZ ** 2),
    );
  const isOffPlaza = (x: number, z: number): boolean => Math.hypot(x, z) > FOUNTAIN_PLAZA_M + 3;

  const offAxisM = ({ x, z, runsAlongX }: Plan['streets'][number]): number => Math.abs(runsAlongX ? z : x);
  const avenues = plan.streets
    .toSorted((a, b) => offAxisM(a) - offAxisM(b))
    .flatMap(({ x, z, runsAlongX }) =>
      [-0.4, -0.27, -0.07, 0.07, 0.27, 0.4].flatMap((share) =>
        [-1, 1].map((side): Planting => {
          const [along, across] = [share * BLOCK_M, side * (STREET_M / 2 + 2)];
          const site = runsAlongX ? { x: x + along, z: z + across } : { x: x + across, z: z + along };
          return { ...site, species: runsAlongX ? OAK : LIME, scale: random.between(0.85, 1.1) };
        }),
      ),
    );

  const trees = [
    ...scatter(Math.round(plan.gardenM ** 2 / 200), { x: 0, z: 0 }, plan.gardenM, isAshore),
    ...plan.squares.flatMap((square) => scatter(TREES_PER_SQUARE, square, BLOCK_M, isOffPlaza)),
    ...avenues,
  ].slice(0, count);
  return SPECIES.map((species) =>
    place(
      createTree(species, random),
      trees
        .filter((tree) => tree.species === species)
        .map((tree) => ({ ...tree, y: KERB_M, turnRad: random.between(0, 2 * Math.PI) })),
    ),
  );
}

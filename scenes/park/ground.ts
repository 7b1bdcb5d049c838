import type { Mesh } from 'three';
import { circle, grow, rectangle, type Footprint } from '../footprint';
import { MeshBuilder } from '../mesh-builder';
import { BLOCK_M, KERB_M, PAVEMENT_M, STREET_M, type Plan, type Site } from './plan';

const ASPHALT = 0x55585e;
const PAINT = 0xe8e6dc;
const PAVING = 0xbfb9ac;
const GRAVEL = 0xdccba4;
const LAWN = 0x77a548;
const SHALLOWS = 0x62b0c6;
const WATER = 0x3f92bd;
export const FOUNTAIN_PLAZA_M = 13;

/** Streets, pavements, lawns and water. Everything is inlaid, since layers would flicker from the air. */
export function createGround(plan: Plan): Mesh {
  const builder = new MeshBuilder();
  for (const { x, z } of plan.junctions) builder.floor(rectangle(STREET_M, STREET_M, x, z), 0, ASPHALT);
  for (const street of plan.streets) addStreet(builder, street);
  for (const { x, z } of plan.builtBlocks) builder.prism(rectangle(BLOCK_M, BLOCK_M, x, z), 0, KERB_M, PAVING);
  for (const square of plan.squares) addSquare(builder, square);

  const [path, verge] = [grow(plan.lake, 9), grow(plan.lake, 5)];
  addLawn(builder, rectangle(plan.gardenM, plan.gardenM), path);
  const rings: [Footprint, number][] = [
    [path, GRAVEL],
    [verge, LAWN],
    [plan.lake, SHALLOWS],
    [grow(plan.lake, -3), WATER],
  ];
  addRings(builder, rings);
  return Object.assign(builder.build('ground'), { castShadow: false });
}

/** With a dashed centre line, and a zebra crossing at each end. */
function addStreet(builder: MeshBuilder, { x, z, runsAlongX }: Plan['streets'][number]): void {
  const patch = (lengthM: number, widthM: number, along: number, across: number): Footprint =>
    runsAlongX ? rectangle(lengthM, widthM, x + along, z + across) : rectangle(widthM, lengthM, x + across, z + along);
  const dashes = [-3, -2, -1, 0, 1, 2, 3].map((dash) => patch(4, 0.25, 9 * dash, 0));
  const stripes = [-1, 1].flatMap((end) =>
    [-3.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 3.5].map((stripe) =>
      patch(3.5, 0.7, end * (BLOCK_M / 2 - 3), 1.6 * stripe),
    ),
  );
  const markings = [...dashes, ...stripes];
  builder.floor(patch(BLOCK_M, STREET_M, 0, 0), 0, ASPHALT, markings);
  for (const marking of markings) builder.floor(marking, 0, PAINT);
}

function addSquare(builder: MeshBuilder, { x, z }: Site): void {
  const plaza = circle(FOUNTAIN_PLAZA_M, 24, x, z);
  addLawn(builder, rectangle(BLOCK_M, BLOCK_M, x, z), plaza);
  addRings(builder, [
    [plaza, GRAVEL],
    [circle(6, 24, x, z), SHALLOWS],
  ]);
}

function addLawn(builder: MeshBuilder, block: Footprint, hole: Footprint): void {
  const lawn = grow(block, -PAVEMENT_M);
  builder.loft(block, 0, block, KERB_M, PAVING);
  builder.loft(block, KERB_M, lawn, KERB_M, PAVING);
  builder.floor(lawn, KERB_M, LAWN, [hole]);
}

/** Nested outlines, the outermost first, each filled up to the next. */
function addRings(builder: MeshBuilder, rings: [outline: Footprint, color: number][]): void {
  rings.forEach(([outline, color], ring) => {
    const holes = rings.slice(ring + 1, ring + 2).map(([inner]) => inner);
    builder.floor(outline, KERB_M, color, holes);
  });
}

import type { Mesh } from 'three';
import { chamfer, circle, grow, rectangle, type Footprint } from '../footprint';
import { MeshBuilder } from '../mesh-builder';
import type { Random } from '../random';
import { addFacades, type FacadeStyle } from './facade';

/** A stack of storeys with one plan. */
type Tier = [footprint: Footprint, storeys: number];
type Massing = (widthM: number, depthM: number, storeys: number) => Tier[];

const slab: Massing = (width, depth, storeys) => [
  [rectangle(width, depth), storeys - 1],
  [rectangle(width - 7, depth - 7), 1],
];
const corner: Massing = (width, depth, storeys) => {
  const [a, b, c, d] = rectangle(width, depth);
  const [x, z] = [0.12 * width, 0.12 * depth];
  return [[[a, [x, a[1]], [x, z], [b[0], z], c, d], storeys]];
};
const setbacks: Massing = (width, depth, storeys) =>
  [0.5, 0.3, 0.2].map((share, tier) => [rectangle(width - 5.5 * tier, depth - 5.5 * tier), Math.ceil(storeys * share)]);
const podium: Massing = (width, depth, storeys) => [
  [rectangle(width, depth), 3],
  [chamfer(rectangle(width - 6, depth - 6), 3), storeys - 3],
];
const drum: Massing = (width, depth, storeys) => [
  [chamfer(rectangle(width, depth), 4), 2],
  [circle(Math.min(width, depth) / 2 - 1.5, 14), storeys - 4],
  [circle(Math.min(width, depth) / 2 - 4.5, 14), 2],
];

const MASONRY = [0xe9dcc3, 0xd9b98c, 0xc07a58, 0xa85f4b, 0xf0e9dc, 0xdcae78, 0xb9c0b0, 0xe2c4ab];
const CLADDING = [0xf1f0ea, 0xd5dade, 0x55626e, 0xe6dcc8, 0x8fa3ad];
const DARK_GLASS = [0x3b5670, 0x41607c, 0x476a88];
const TINTED_GLASS = [
  [0x4c86b4, 0x538fbd, 0x5c98c4],
  [0x478c9c, 0x4e96a5, 0x57a0ad],
  [0x3d6694, 0x436f9e, 0x4b79a8],
];
const ROOFS = [0x8c8c8a, 0xa5a29a, 0x74787c, 0x7f9c5c, 0xa67c66];
const STONE = 0xf2ede2;
const PLANT_GREY = 0xc2c6c9;
const TOWER_STOREYS = 16;

export function createBuilding(storeys: number, random: Random): Mesh {
  const isTower = storeys >= TOWER_STOREYS;
  const style = isTower && random.chance(0.7) ? curtainWall(random) : masonry(random);
  const massing = random.pick(isTower ? [setbacks, podium, drum] : [slab, corner, slab, setbacks]);
  const tiers = massing(random.between(26, 31), random.between(24, 30), storeys);
  const roofColor = random.pick(ROOFS);
  const builder = new MeshBuilder();

  const shopfront = { ...style, bayM: 4.4, storeyM: 4.6, pierM: 0.45, apronM: 0.5, lintelM: 0.9, hasSills: false };
  let y = addFacades(builder, tiers[0][0], 0, 1, { ...shopfront, wall: style.trim, glass: DARK_GLASS }, random);
  for (const [footprint, tierStoreys] of tiers) {
    y = addFacades(builder, footprint, y, tierStoreys, style, random);
    addRoof(builder, footprint, y, style.trim, roofColor);
  }
  addRoofPlant(builder, y, style.wall, random);
  if (storeys > 2 * TOWER_STOREYS) builder.loft(circle(0.7, 6, -1, -1), y, circle(0.1, 6, -1, -1), y + 22, STONE);
  return builder.build(`building-${storeys}`);
}

function masonry(random: Random): FacadeStyle {
  const sizes = { bayM: random.between(2.6, 3.2), storeyM: 3.3, apronM: 0.9, lintelM: random.between(0.45, 0.7) };
  const pierM = random.between(0.5, 0.7);
  return { ...sizes, pierM, wall: random.pick(MASONRY), trim: STONE, glass: DARK_GLASS, hasSills: true };
}

function curtainWall(random: Random): FacadeStyle {
  const [pierM, apronM] = random.pick([
    [0.12, 1],
    [0.42, 0.25],
    [0.16, 0.35],
  ]);
  const wall = random.pick(CLADDING);
  const sizes = { bayM: random.between(2.3, 2.8), storeyM: 3.7, pierM, apronM, lintelM: 0.2 };
  return { ...sizes, wall, trim: wall, glass: random.pick(TINTED_GLASS), hasSills: false };
}

/** A flat roof behind a parapet that juts out as a cornice. */
function addRoof(builder: MeshBuilder, footprint: Footprint, y: number, trim: number, roofColor: number): void {
  const [outer, inner] = [grow(footprint, 0.35), grow(footprint, -0.3)];
  builder.loft(footprint, y, outer, y, trim);
  builder.loft(outer, y, outer, y + 0.9, trim);
  builder.loft(outer, y + 0.9, inner, y + 0.9, trim);
  builder.loft(inner, y + 0.9, inner, y, trim);
  builder.floor(inner, y, roofColor);
}

/** A lift room, a row of chillers and perhaps a water tank, all within the smallest roof. */
function addRoofPlant(builder: MeshBuilder, y: number, wall: number, random: Random): void {
  builder.prism(rectangle(5, 4.5, -1.5, -1.5), y, y + random.between(2.8, 4), wall, PLANT_GREY);
  for (let chiller = random.integer(2, 3); chiller > 0; chiller--) {
    const x = 2.2 * chiller - 5.4;
    builder.prism(rectangle(1.7, 2, x, 2.8), y, y + 1.4, PLANT_GREY);
    builder.prism(circle(0.65, 10, x, 2.8), y + 1.4, y + 1.6, PLANT_GREY, 0x4a4e52);
  }
  if (random.chance(0.5)) return;
  const tank = circle(1.3, 12, 3.2, -2);
  builder.loft(tank, y, tank, y + 3.2, 0x96785c);
  builder.loft(tank, y + 3.2, circle(0.02, 12, 3.2, -2), y + 4, 0x6a6f73);
}

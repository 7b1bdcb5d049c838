import { CylinderGeometry, Quaternion, Vector3, type Mesh } from 'three';
import { FOLIAGE, MeshBuilder } from './mesh-builder';
import type { Random } from './random';

export interface Species {
  name: string;
  trunkM: number;
  crownRadiusM: number;
  crownHeightM: number;
  /** From the shaded heart of the crown to its sunlit top. */
  leafColors: number[];
}

export const SPECIES: Species[] = [
  { name: 'oak', trunkM: 2.8, crownRadiusM: 3.9, crownHeightM: 6, leafColors: [0x3a6b2e, 0x4f8536, 0x6ba042] },
  { name: 'lime', trunkM: 2.6, crownRadiusM: 3.1, crownHeightM: 7, leafColors: [0x548533, 0x71a23d, 0x92ba4c] },
  { name: 'poplar', trunkM: 2, crownRadiusM: 2, crownHeightM: 11, leafColors: [0x33633a, 0x467c44, 0x5f9650] },
  { name: 'maple', trunkM: 2.4, crownRadiusM: 3.3, crownHeightM: 5.8, leafColors: [0xb3622a, 0xd38a32, 0xe6b047] },
  { name: 'cherry', trunkM: 2, crownRadiusM: 3.2, crownHeightM: 4.4, leafColors: [0xcc8aa0, 0xe5a9bb, 0xf5cdd6] },
];

const BOUGHS = 14;
const LEAVES_PER_BOUGH = 80;
const LEAF_LENGTH_M = 0.8;
const BARK = 0x5c4736;
const UP = new Vector3(0, 1, 0);

/** A tree whose every leaf is a loose pair of triangles. */
export function createTree(species: Species, random: Random): Mesh {
  const { trunkM, crownRadiusM, crownHeightM, leafColors } = species;
  const builder = new MeshBuilder();
  addLimb(builder, new Vector3(), new Vector3(0, trunkM + 0.7 * crownHeightM, 0), 0.3, 8);

  for (let bough = 0; bough < BOUGHS; bough++) {
    const rise = (bough + 0.5) / BOUGHS;
    const reachM = 0.65 * crownRadiusM * Math.sqrt(1 - (1.7 * rise - 0.7) ** 2);
    const tip = new Vector3().setFromCylindricalCoords(
      reachM,
      2.4 * bough,
      trunkM + (0.15 + 0.7 * rise) * crownHeightM,
    );
    addLimb(builder, new Vector3(0, tip.y - 0.6 * reachM - 0.5, 0), tip, 0.1, 4);

    for (let leaf = 0; leaf < LEAVES_PER_BOUGH; leaf++) {
      const outwards = randomDirection(random);
      const center = tip.clone().addScaledVector(outwards, random.between(0.5, 1) * (0.8 + 0.22 * crownRadiusM));
      const light = 0.4 * rise + 0.2 * (outwards.y + 1) + random.between(0, 0.2);
      const facing = randomDirection(random).multiplyScalar(0.7).add(outwards).addScaledVector(UP, 0.5);
      addLeaf(builder, center, facing.normalize(), leafColors[Math.floor(light * leafColors.length)], random);
    }
  }
  return builder.build(species.name, FOLIAGE);
}

function addLimb(builder: MeshBuilder, from: Vector3, to: Vector3, radiusM: number, sides: number): void {
  const along = to.clone().sub(from);
  const limb = new CylinderGeometry(0.3 * radiusM, radiusM, along.length(), sides, 1, true)
    .translate(0, along.length() / 2, 0)
    .applyQuaternion(new Quaternion().setFromUnitVectors(UP, along.normalize()))
    .translate(from.x, from.y, from.z);
  builder.add(limb, BARK);
}

function addLeaf(builder: MeshBuilder, center: Vector3, facing: Vector3, color: number, random: Random): void {
  const along = randomDirection(random)
    .cross(facing)
    .setLength(LEAF_LENGTH_M / 2);
  const across = facing.clone().cross(along).multiplyScalar(0.6);
  const corner = (axis: Vector3, sign: number) => center.clone().addScaledVector(axis, sign).toArray();
  builder.quad(corner(along, 1), corner(across, 1), corner(along, -1), corner(across, -1), color);
}

function randomDirection(random: Random): Vector3 {
  return new Vector3().setFromSphericalCoords(1, Math.acos(random.between(-1, 1)), random.between(0, 2 * Math.PI));
}

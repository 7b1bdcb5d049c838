import { circle, type Footprint } from '../footprint';
import type { Random } from '../random';

export const STREET_M = 14;
/** A block, with its pavements. */
export const BLOCK_M = 82;
export const PITCH_M = BLOCK_M + STREET_M;
export const KERB_M = 0.15;
export const PAVEMENT_M = 5;

export interface Site {
  x: number;
  z: number;
}

/** A grid of blocks round a central garden with a lake. One block in nine is green. */
export interface Plan {
  widthM: number;
  gardenM: number;
  lake: Footprint;
  builtBlocks: Site[];
  squares: Site[];
  /** Where the streets run, the same along x and along z. */
  streetLines: number[];
  /** The middle of each stretch of street between two junctions. */
  streets: (Site & { runsAlongX: boolean })[];
  junctions: Site[];
}

export function createPlan(blocksAcross: number, random: Random): Plan {
  const gardenBlocks = blocksAcross >= 9 ? 3 : 1;
  const gardenM = gardenBlocks * PITCH_M - STREET_M;
  const spread = (count: number) => Array.from({ length: count }, (_, at) => (at - (count - 1) / 2) * PITCH_M);
  const [blockLines, streetLines] = [spread(blocksAcross), spread(blocksAcross + 1)];
  const outsideGarden = (xs: number[], zs: number[]): Site[] =>
    xs.flatMap((x) => zs.map((z) => ({ x, z }))).filter(({ x, z }) => Math.max(x, -x, z, -z) > gardenM / 2);

  const blocks = random.shuffle(outsideGarden(blockLines, blockLines));
  const squareCount = Math.round(blocksAcross ** 2 / 9) - gardenBlocks ** 2;
  return {
    widthM: blocksAcross * PITCH_M + STREET_M,
    gardenM,
    lake: circle(1, 56).map(([x, z]) => {
      const angle = Math.atan2(z, x);
      const radiusM = gardenM * (0.24 + 0.05 * Math.sin(2 * angle + 1) + 0.03 * Math.sin(3 * angle));
      return [x * radiusM, z * radiusM];
    }),
    squares: blocks.slice(0, squareCount),
    builtBlocks: blocks.slice(squareCount),
    streetLines,
    streets: [
      ...outsideGarden(blockLines, streetLines).map((site) => ({ ...site, runsAlongX: true })),
      ...outsideGarden(streetLines, blockLines).map((site) => ({ ...site, runsAlongX: false })),
    ],
    junctions: outsideGarden(streetLines, streetLines),
  };
}

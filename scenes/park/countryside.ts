import type { Mesh } from 'three';
import { rectangle } from '../footprint';
import { LAND_M } from '../land';
import { MeshBuilder } from '../mesh-builder';
import type { Random } from '../random';
import type { Point } from '../scene-data';
import type { Plan } from './plan';

const MEADOW = 0x8aa862;
const CROPS = [MEADOW, 0x7d9f58, 0x96b06a, 0x739452, 0xa9b673, 0xbdb87c, 0x84a560];
const FIELDS_ALONG_PARK = 7;
/** From the middle of the park, whose edge is at 3.5. */
const REACH_IN_FIELDS = 12.5;

/** A patchwork of fields round the park, and meadow from there to the horizon. */
export function createCountryside({ widthM }: Plan, random: Random): Mesh {
  const builder = new MeshBuilder();
  const fieldM = widthM / FIELDS_ALONG_PARK;
  const lines = Array.from({ length: 2 * REACH_IN_FIELDS + 1 }, (_, line) => line - REACH_IN_FIELDS);
  const ringOf = (x: number, z: number): number => Math.max(Math.abs(x), Math.abs(z));
  const corners = lines.map((x) =>
    lines.map((z): Point => {
      const isFree = ringOf(x, z) > FIELDS_ALONG_PARK / 2 && ringOf(x, z) < REACH_IN_FIELDS;
      const stray = (): number => (isFree ? random.between(-0.24, 0.24) : 0);
      return [(x + stray()) * fieldM, 0, (z + stray()) * fieldM];
    }),
  );
  for (let i = 1; i < lines.length; i++) {
    for (let j = 1; j < lines.length; j++) {
      if (ringOf(lines[i] - 0.5, lines[j] - 0.5) < FIELDS_ALONG_PARK / 2) continue;
      builder.quad(corners[i - 1][j], corners[i][j], corners[i][j - 1], corners[i - 1][j - 1], random.pick(CROPS));
    }
  }
  const farmedM = 2 * REACH_IN_FIELDS * fieldM;
  builder.floor(rectangle(LAND_M, LAND_M), 0, MEADOW, [rectangle(farmedM, farmedM)]);
  return Object.assign(builder.build('countryside'), { castShadow: false });
}

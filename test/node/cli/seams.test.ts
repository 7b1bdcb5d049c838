import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { verify } from 'r3f-lod/node';
import { MathUtils } from 'three';
import { beforeAll, describe, expect, it } from 'vitest';
import type { TileRegion } from '../../../src/formats/tileset/format';
import { makeFolder, makeGlb, makeHills } from './files';
import { buildAndOpen, readJson, readMesh } from './output';

const CELLS = 16;
const CORNER = [500_000, 4_000_000];

/** A square of a survey, 10 across, whose vertices are a little off, as compression leaves them. */
function makeSquare(column: number, row: number): string {
  const lines: string[] = [];
  const jitter = (): number => 2e-4 * MathUtils.seededRandom();
  for (let at = 0; at < (CELLS + 1) ** 2; at++) {
    const [x, z] = [10 * (column + (at % (CELLS + 1)) / CELLS), 10 * (row + Math.floor(at / (CELLS + 1)) / CELLS)];
    lines.push(
      `v ${CORNER[0] + x + jitter()} ${Math.sin(x / 2) * Math.cos(z / 3) + jitter()} ${CORNER[1] + z + jitter()}`,
    );
    if (at % (CELLS + 1) > 0 && at > CELLS) lines.push(`f ${at - CELLS - 1} ${at} ${at + 1} ${at - CELLS}`);
  }
  return `${lines.join('\n')}\n`;
}

/** How many edges of the levels have no twin, away from the rim of the whole. */
async function countCracks(drawn: [TileRegion, number][], side: number): Promise<number> {
  const edges = new Set<string>();
  for (const [{ levels, origin }, level] of drawn) {
    for (const { attributes, indices } of levels[level].mesh ? (await readMesh(levels[level].mesh)).primitives : []) {
      const pointAt = (corner: number) =>
        origin.map((by, axis) => by + attributes.position.array[indices[corner] * 3 + axis]);
      const isOnRim = ([x, , z]: number[]) => [x - CORNER[0], z - CORNER[1]].some((at) => Math.min(at, side - at) < 1);
      for (let corner = 0; corner < indices.length; corner++) {
        const [start, end] = [pointAt(corner), pointAt(corner - (corner % 3) + ((corner + 1) % 3))];
        if (!(isOnRim(start) && isOnRim(end)) && !edges.delete(`${end} ${start}`)) edges.add(`${start} ${end}`);
      }
    }
  }
  return edges.size;
}

describe('a survey in nine files that touch', () => {
  let built: Awaited<ReturnType<typeof buildAndOpen>>;
  beforeAll(async () => {
    MathUtils.seededRandom(7);
    const files = Array.from({ length: 9 }, (_, at) => [`${at}.obj`, makeSquare(at % 3, Math.floor(at / 3))]);
    built = await buildAndOpen(makeFolder(Object.fromEntries(files)), { tileTriangles: 1500, bake: false });
  });

  it('has no crack at any mix of levels', async () => {
    expect(built.root.children.every(({ levels, children }) => levels.length > 0 && children.length > 0)).toBe(true);
    const mix = (region: TileRegion): [TileRegion, number][] =>
      region.children.length > 0 && MathUtils.seededRandom() < 0.7
        ? region.children.flatMap(mix)
        : [[region, Math.floor(MathUtils.seededRandom() * region.levels.length)]];
    for (let trial = 0; trial < 12; trial++) expect(await countCracks(mix(built.root), 30)).toBe(0);
    const { faults, checked } = await verify(built.output, { contactSheet: false });
    expect(faults).toEqual([]);
    expect(checked.cracks).toBe(built.regions.slice(1).flatMap(({ levels }) => levels).length);
  });

  it('lets go of a border once both of its sides are in one level', () => {
    expect(built.root.levels.at(-1)!.triangles).toBeLessThan(12 * CELLS);
  });
});

it('finds the crack beside a file whose levels were made without its neighbour', async () => {
  const [west, east] = [await makeGlb(makeHills(CELLS)), await makeGlb(makeHills(CELLS, 10))];
  const output = makeFolder();
  const { report } = await buildAndOpen(makeFolder({ 'a.glb': west, 'b.glb': east }), { ratios: [0.2], output });
  const json = readJson(report.tileset);
  const alone = await buildAndOpen(makeFolder({ 'a.glb': west }), { ratios: [0.2] });
  json.root.children[0].extras.region.levels[1] = readJson(alone.report.tileset).root.extras.region.levels[1];
  cpSync(join(alone.output, 'tiles'), join(output, 'tiles'), { recursive: true });
  writeFileSync(report.tileset, JSON.stringify(json));
  expect((await verify(output, { contactSheet: false })).faults).toMatchObject([{ check: 'cracks' }]);
});

it('takes two copies of one surface for no seam', async () => {
  const hills = await makeGlb(makeHills(CELLS));
  const { leaves } = await buildAndOpen(makeFolder({ 'a.glb': hills, 'b.glb': hills }), { ratios: [0.05] });
  expect(leaves[0].levels[1].triangles).toBeLessThan(2 * CELLS);
});

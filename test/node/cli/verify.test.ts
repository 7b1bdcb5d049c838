import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { verify } from 'r3f-lod/node';
import { TorusKnotGeometry } from 'three';
import { beforeAll, describe, expect, it } from 'vitest';
import { GltfWriter } from '../../../src/cli/write/gltf-writer';
import { Store } from '../../../src/cli/write/store';
import type { Primitive } from '../../../src/levels/source-model';
import type { TileJson, TileLevel } from '../../../src/formats/tileset/format';
import { makeFolder, makeGlb, makeHills, makeRamp } from './files';
import { buildAndOpen, readJson, readMesh, startCommand } from './output';

describe('verify', () => {
  let good: string;
  beforeAll(async () => {
    const input = makeFolder({ 'hills.glb': await makeGlb(makeHills(40), await makeRamp(8)) });
    good = (await buildAndOpen(input, { tileTriangles: 2000, ratios: [0.5] })).output;
  });

  /** A copy of the good tileset, with one simplified level changed. */
  async function spoil(change: (primitive: Primitive, level: TileLevel, folder: string) => void): Promise<string> {
    const folder = makeFolder();
    cpSync(good, folder, { recursive: true });
    const json = readJson(join(folder, 'tileset.json'));
    const level = (json.root as TileJson).children![0].extras!.region.levels[1];
    const [primitive] = (await readMesh(join(folder, level.mesh!))).primitives;
    change(primitive, level, folder);
    const writer = new GltfWriter({ gridExponent: -20, normalBits: 8 });
    writer.addPrimitive(primitive, {});
    const store = new Store(folder);
    const name = store.put(writer.finish([0, 0, 0]), 'glb');
    store.publish(name);
    level.mesh = `tiles/${name}`;
    writeFileSync(join(folder, 'tileset.json'), JSON.stringify(json));
    return folder;
  }
  const scale = (array: Float32Array, factor: number) => array.set(array.map((value) => value * factor));

  it.each<[string, string[], Parameters<typeof spoil>[0]]>([
    ['nothing in a sound tileset', [], () => {}],
    ['a missing file', ['files'], (_, { mesh }, folder) => rmSync(join(folder, mesh!))],
    ['a changed file', ['files'], (_, { mesh }, folder) => writeFileSync(join(folder, mesh!), 'x')],
    ['an error that is understated', ['errors'], (_, level) => (level.error /= 3)],
    ['normals that point inwards', ['normals'], ({ attributes }) => scale(attributes.normal.array, -1)],
    ['a stretched texture', ['stretch'], ({ attributes }) => scale(attributes.uv.array, 0.25)],
    ['a crack', ['cracks'], ({ attributes }) => scale(attributes.position.array, 1 - 1e-6)],
    ['a vertex out of bounds', ['bounds', 'errors'], ({ attributes }) => (attributes.position.array[1] += 9)],
  ])('finds %s', async (_name, checks, change) => {
    const { faults } = await verify(await spoil(change), { contactSheet: false });
    expect(faults.map(({ check }) => check)).toEqual(checks.length > 0 ? expect.arrayContaining(checks) : []);
  });

  it('prints a table and exits with 1 on a fault', async () => {
    const { code, stdout, stderr } = await startCommand('verify', await spoil((_, level) => (level.error /= 3))).ended;
    expect(code).toBe(1);
    expect(stdout).toMatch(/errors +\d+ +1\n/);
    expect(stderr).toMatch(/\.glb: its error is given as/);
  });
});

it('finds a bake whose error is understated', async () => {
  const { output, report } = await buildAndOpen(
    makeFolder({ 'knot.glb': await makeGlb(new TorusKnotGeometry(1, 0.2, 128, 16)) }),
  );
  expect((await verify(output, { contactSheet: false })).faults).toEqual([]);
  const json = readJson(report.tileset);
  const bakes = (json.root as TileJson).extras!.region.levels.filter(({ bake }) => bake);
  for (const level of bakes) level.error /= 4;
  writeFileSync(report.tileset, JSON.stringify(json));
  const { faults } = await verify(output, { contactSheet: false });
  expect(bakes.length).toBeGreaterThan(0);
  expect(faults.map(({ message }) => message)).toEqual(
    bakes.map(() => expect.stringContaining('of the faults allowed')),
  );
});

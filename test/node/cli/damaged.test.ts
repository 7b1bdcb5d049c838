import fc from 'fast-check';
import { join } from 'node:path';
import { build } from 'r3f-lod/node';
import { BoxGeometry } from 'three';
import { expect, it } from 'vitest';
import { paint, SmallGltf } from '../../support/small-gltf';
import { makeFolder, makeGlb, makeRamp } from './files';
import { readSurface, start } from './output';
import { polygons, spellings, WRITERS } from './polygon-files';

function writeGltf(change: (json: any) => unknown = () => {}): string {
  const gltf = new SmallGltf();
  const attributes = { TRANSLATION: gltf.addFloats([0, 0, 0, 3, 0, 0]) };
  const mesh = gltf.addSquares(paint(1, 0, 0));
  const json = JSON.parse(
    gltf.finish([
      { name: 'a', children: [1] },
      { mesh, extensions: { EXT_mesh_gpu_instancing: { attributes } } },
    ]),
  );
  change(json);
  return JSON.stringify(json);
}
const primitiveOf = (json: any) => json.meshes[0].primitives[0];
const claim = (json: any, count: number) => json.accessors.push({ type: 'VEC3', componentType: 5126, count }) - 1;

it.each<[string, (json: any) => unknown, RegExp]>([
  [
    '50 million instances',
    (json) => (json.nodes[1].extensions.EXT_mesh_gpu_instancing.attributes = { SCALE: claim(json, 5e7) }),
    /50,000,000 copies.*limit is 2,000,000/,
  ],
  [
    'a strip of 60 million vertices',
    (json) => Object.assign(primitiveOf(json), { mode: 5, attributes: { POSITION: claim(json, 6e7) } }),
    /59,999,998 triangles/,
  ],
  [
    'a strip of 20 million vertices',
    (json) => Object.assign(primitiveOf(json), { mode: 5, attributes: { POSITION: claim(json, 2e7) } }),
    /triangles in one mesh.*10,000,000/,
  ],
  ['a billion normals', (json) => (primitiveOf(json).attributes.NORMAL = claim(json, 1e9)), /12,001 MB of decoded/],
  ['a missing index accessor', (json) => (primitiveOf(json).indices = 9), /mesh 0 refers to accessors\[9\]/],
  ['a missing material', (json) => (primitiveOf(json).material = 9), /materials\[9\]/],
  ['a missing child', (json) => json.nodes[0].children.push(9), /node 0 refers to nodes\[9\]/],
  ['a node with two parents', (json) => json.nodes.push({ children: [1] }), /node 1 has two parents/],
  ['a node that holds itself', (json) => (json.nodes[1].children = [0]), /hold themselves/],
  [
    '20,000 nested nodes',
    (json) => {
      for (let at = 1; at < 20_000; at++) json.nodes[at].children = [json.nodes.push({}) - 1];
    },
    /nested more than 500 deep/,
  ],
  ['too few texture coordinates', (json) => json.accessors[2].count--, /attribute of mesh 0 has fewer/],
  [
    'a required extension that is unknown',
    (json) => (json.extensionsUsed = json.extensionsRequired = ['ACME_packing']),
    /requires the extension ACME_packing/,
  ],
])('a glTF with %s is refused with the file and the cause', async (_name, change, cause) => {
  const { message } = await build(makeFolder({ 'a.gltf': writeGltf(change) }), {
    output: makeFolder(),
    threads: 0,
  }).then(
    () => new Error('built'),
    (error) => error,
  );
  expect(message).toMatch(/^\S+a\.gltf: it .*$/);
  expect(message).toMatch(cause);
});

it('builds nodes that are nested as deep as the limit, and a file that requires KHR_meshopt_compression', async () => {
  const text = writeGltf((json) => {
    for (let at = 1; at < 499; at++) json.nodes[at].children = [json.nodes.push({ name: `${at}` }) - 1];
    json.extensionsUsed.push(...(json.extensionsRequired = ['KHR_meshopt_compression']));
  });
  expect(await readSurface({ 'a.gltf': text })).toMatchObject({ area: 8, report: { warnings: [] } });
});

it('says in which line a number has a decimal comma', async () => {
  await expect(readSurface({ 'a.obj': 'v 0 0 0\r\nv 1,5 0 0\r\n' })).rejects.toThrow(
    /a\.obj: in line 2, "1,5" is not a number.*decimal sign/,
  );
});

const WORDS = ['-1', '0', '99', '4000000000', '1e999', 'null', '[]', '{}', '"x"', '', '\\', '/', '#', '\n'];
const damages = fc.record({
  kind: fc.constantFrom('cut', 'byte', 'word', 'drop'),
  place: fc.nat(1e6),
  byte: fc.nat(255),
  word: fc.constantFrom(...WORDS),
});

function damage(
  file: Buffer,
  { kind, place, byte, word }: typeof damages extends fc.Arbitrary<infer Value> ? Value : never,
): Buffer {
  const at = place % file.length;
  if (kind === 'cut') return file.subarray(0, at + 1);
  if (kind === 'byte') return Buffer.from(file).fill(byte, at, at + 1);
  if (kind === 'drop') return Buffer.concat([file.subarray(0, at + 1), file.subarray(at + byte)]);
  const text = file.toString('latin1');
  const numbers = [...text.matchAll(/(?<![\w+/])-?\d[\d.]*(?![\w+/])/g)];
  const { index, 0: old } = numbers[place % numbers.length] ?? { index: 0, 0: '' };
  return Buffer.from(text.slice(0, index) + word + text.slice(index + old.length), 'latin1');
}

it('mutated and cut-off files are built or refused in one plain line, in little memory', async () => {
  const sound: [string, string | Uint8Array][] = [
    ...Array(6).fill(['gltf', writeGltf()]),
    ...Array(3).fill(['glb', await makeGlb(new BoxGeometry(), await makeRamp(4))]),
    ...fc
      .sample(fc.tuple(polygons, spellings), { seed: 13, numRuns: 6 })
      .flatMap((args) => Object.entries(WRITERS).map(([format, write]) => [format, write(...args)])),
  ];
  const files = fc.sample(damages, { seed: 13, numRuns: 540, unbiased: true }).map((each, at) => {
    const [format, file] = sound[at % sound.length];
    return [`${at}.${format}`, damage(Buffer.from(file), each)];
  });
  const [input, output] = [makeFolder(Object.fromEntries(files)), makeFolder()];
  // The test's own timeout is the cap on time.
  const script = `import { readdirSync } from 'node:fs';
    import { build } from './src/node/index.ts';
    const [input, output] = process.argv.slice(1);
    const messages = [];
    for (const name of readdirSync(input))
      await build(input + '/' + name, { output, threads: 0, ratios: [] }).catch(({ message }) => messages.push(message));
    console.log(JSON.stringify({ messages, peakKilobytes: process.resourceUsage().maxRSS }));`;
  const { stdout } = await start(process.execPath, [
    '--import',
    'tsx',
    '--input-type=module',
    '-e',
    script,
    input,
    output,
  ]).ended;
  const { messages, peakKilobytes } = JSON.parse(stdout) as { messages: string[]; peakKilobytes: number };
  expect(messages.length).toBeGreaterThan(files.length / 2);
  const isPlain = (message: string) =>
    message.startsWith(join(input, '/')) && /^\S+: (it|its|in line|a|an|the|buffer|texture|part) .*$/.test(message);
  expect(messages.filter((message) => !isPlain(message))).toEqual([]);
  expect(peakKilobytes).toBeLessThan(600_000);
});

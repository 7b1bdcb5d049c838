import { Document, Format } from '@gltf-transform/core';
import { existsSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { build, verify, type BuildOptions } from 'r3f-lod/node';
import { BoxGeometry, Mesh } from 'three';
import { PLYExporter } from 'three/examples/jsm/exporters/PLYExporter.js';
import { STLExporter } from 'three/examples/jsm/exporters/STLExporter.js';
import { describe, expect, it } from 'vitest';
import { modelsFolder } from '../../../scripts/models-folder';
import { describeRealModels } from '../../support/real-models';
import { io, makeDocument, makeFolder, makeGlb, makeRamp } from './files';
import { buildAndOpen, readMesh, start } from './output';

const box = new BoxGeometry(2, 4, 6);
const png = await makeRamp(8);
const glb = await makeGlb(box, png);
const { json, resources } = await io.writeJSON(makeDocument(box, png), { format: Format.GLTF, basename: 'box' });
const [bufferName, imageName] = [json.buffers![0].uri!, json.images![0].uri!];
const gltf = JSON.stringify(json);
const textStl = new STLExporter().parse(new Mesh(box));
const binaryStl = Buffer.from(new STLExporter().parse(new Mesh(box), { binary: true }).buffer);
const textPly = new PLYExporter().parse(new Mesh(box), null as never, {}) as string;
const binaryPly = Buffer.from(new PLYExporter().parse(new Mesh(box), null as never, { binary: true })!);
const obj =
  'mtllib wall.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\no wall\nusemtl paint\nf 1/1 2/2 3/3 4/4\n';
const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

describe('ordinary files', () => {
  it.each<[string, Record<string, string | Uint8Array>]>([
    ['an upper-case extension, spaces and Chinese', { '一号 楼/BOX 1.GLB': glb, '一号 楼/._BOX 1.GLB': 'junk' }],
    [
      'glTF with a BOM and escaped names',
      {
        'a.gltf': windows(gltf.replace(imageName, '%E7%A0%96%201.png')),
        [bufferName]: resources[bufferName],
        '砖 1.png': png,
      },
    ],
    ['text STL from Windows', { 'a.stl': windows(textStl) }],
    ['text STL in capitals', { 'a.stl': textStl.toUpperCase() }],
    [
      'binary STL that begins with "solid" and has a tail',
      { 'a.STL': Buffer.concat([Buffer.from('solid a'.padEnd(80)), binaryStl.subarray(80), Buffer.from('\n')]) },
    ],
    ['text PLY from Windows', { 'a.ply': windows(textPly) }],
    ['binary PLY', { 'a.ply': binaryPly }],
  ])('reads %s', async (_name, files) => {
    const { root, report } = await buildAndOpen(makeFolder(files));
    expect(root).toMatchObject({ sourceTriangles: 12, bounds: [-1, -2, -3, 1, 2, 3] });
    expect(report.warnings).toEqual([]);
  });

  it('reads OBJ from Windows, with a quad, negative indices, a stray line and backslashes in its MTL', async () => {
    const folder = makeFolder({
      'mesh/墙 1.OBJ': windows(`${obj.replace('f 1/1 2/2 3/3 4/4', 'f -4/-4 -3/-3 -2/-2 -1/-1')}l 1 3\n`),
      'mesh/wall.mtl': windows('newmtl paint\nKd\t1 0 0\nd 0.5\nmap_Kd -s 2 2 1 -clamp off ..\\my maps\\砖.png\n'),
      'my maps/砖.png': png,
    });
    const { root, table, report } = await buildAndOpen(folder);
    const { primitives, json, images } = await readMesh(root.levels[0].mesh);
    expect(table.parts[0].name).toBe('wall');
    expect(primitives[0].indices).toHaveLength(6);
    expect([...primitives[0].attributes.uv.array.subarray(0, 2)]).toEqual([0, 1]);
    expect(json.materials[0]).toMatchObject({
      alphaMode: 'BLEND',
      pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 0.5] },
    });
    expect(Buffer.from(images[0]!)).toEqual(png);
    expect(report.warnings).toEqual(['mesh/墙 1.OBJ: points and lines are left out']);
  });

  it('reads an MTL file with old Mac line ends, and warns of a material that is not in it', async () => {
    const files = { 'a.obj': `${obj}usemtl rust\nf 1/1 3/3 2/2\n`, 'wall.mtl': 'newmtl paint\rKd 1 0 0\r' };
    const { root, report } = await buildAndOpen(makeFolder(files));
    const { materials } = (await readMesh(root.levels[0].mesh)).json;
    expect(materials[0]).toMatchObject({ pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } });
    expect(report.warnings).toEqual(['a.obj: material "rust" is in no MTL file, and is left white']);
  });

  it('smooths a file without normals up to the crease angle', async () => {
    const folder = makeFolder({ 'a.stl': binaryStl });
    const countVertices = async (creaseAngle: number) =>
      (await readMesh((await buildAndOpen(folder, { creaseAngle })).root.levels[0].mesh)).primitives[0].parts.length;
    expect([await countVertices(30), await countVertices(100)]).toEqual([24, 8]);
  });
});

describeRealModels(() => {
  it.each([
    ['formats/ktx2/AnisotropyBarnLamp.gltf', 10_203],
    ['formats/meshopt-site.glb', 19_413],
    ['formats/primitive-modes/MeshPrimitiveModes.gltf', 16],
    ['formats/SimpleInstancing.glb', 1500],
    ['formats/obj-prius/meshes/Hybrid.obj', 2180],
    ['formats/stl-ascii-tray.STL', 4520],
    ['formats/ply-binary-cycloidal.ply', 43_368],
    ['animated/Fox.glb', 576],
    ['twin/cad-radial-engine.glb', 105_877],
  ])('%s keeps its %i triangles and passes verify', async (file, triangles) => {
    const { output, report } = await buildAndOpen(join(modelsFolder!, file), { ratios: [0.5] });
    expect(report.sourceTriangles).toBe(triangles);
    expect((await verify(output, { contactSheet: false })).faults).toEqual([]);
  });
});

describe('bad input', () => {
  const fail = async (files: Record<string, string | Uint8Array>, options: Partial<BuildOptions> = {}) => {
    const [input, output] = [join(makeFolder(files), Object.keys(files)[0]), makeFolder()];
    const { message } = await build(input, { output, threads: 0, ...options }).then(
      () => new Error('It was built'),
      (error: Error) => error,
    );
    expect(existsSync(join(output, 'tileset.json'))).toBe(false);
    return message.replace(input, 'FILE');
  };

  it.each<[string, Record<string, string | Uint8Array>, RegExp]>([
    ['a cut-off GLB', { 'a.glb': glb.subarray(0, 900) }, /cut off after 900 of/],
    ['a cut-off glTF', { 'a.gltf': gltf.slice(0, 99) }, /cut off/],
    ['a cut-off buffer', { 'a.gltf': gltf, [bufferName]: new Uint8Array(9) }, /buffer box.bin .* cut off/],
    ['a missing buffer', { 'a.gltf': gltf }, /buffer box.bin .* missing/],
    [
      'a missing texture',
      { 'a.gltf': gltf, [bufferName]: resources[bufferName] },
      /texture ".*png" .* missing.*--allow-missing-textures/,
    ],
    ['a damaged texture', { 'a.gltf': gltf, ...resources, [imageName]: 'junk' }, /texture ".*png" cannot be read/],
    [
      'a count past its buffer',
      { 'a.gltf': gltf.replace('"count":24', '"count":2400000000'), ...resources },
      /2400000000 items/,
    ],
    ['a missing MTL', { 'a.obj': obj }, /"wall.mtl" .* missing/],
    ['a cut-off OBJ', { 'a.obj': obj.slice(0, -9) }, /cut off/],
    ['NaN', { 'a.obj': 'o fin\nv 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n' }, /part "fin" .* NaN/],
    ['a face without its vertex', { 'a.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n' }, /vertex does not exist/],
    ['a cut-off binary STL', { 'a.stl': binaryStl.subarray(0, 300) }, /cut off after 300 of 684/],
    ['a cut-off text STL', { 'a.stl': textStl.slice(0, 500) }, /cut off/],
    ['a cut-off text PLY', { 'a.ply': textPly.slice(0, -30) }, /cut off/],
    ['a cut-off binary PLY', { 'a.ply': binaryPly.subarray(0, -30) }, /cut off/],
    ['an empty file', { 'a.glb': '' }, /empty/],
    ['a page that was saved in its place', { 'a.obj': '<!doctype html>\n<p>Not found' }, /no triangles/],
    ['another format', { 'a.fbx': 'x' }, /extension is none of/],
  ])('names the file and the cause of %s, in one line', async (_name, files, cause) => {
    const message = await fail(files);
    expect(message).toMatch(/^FILE: .*$/);
    expect(message).toMatch(cause);
  });

  it('refuses a file past the limit without reading it', async () => {
    const input = join(makeFolder({ 'huge.obj': '' }), 'huge.obj');
    truncateSync(input, 3e9);
    await expect(build(input, { output: makeFolder() })).rejects.toThrow(
      /huge.obj: it has 3000 MB, and the limit is 500/,
    );
  });

  it('refuses options that make no sense', async () => {
    expect(await fail({ 'a.glb': glb }, { ratios: [50] })).toBe('ratios must be numbers between 0 and 1, not 50');
    expect(await fail({ 'a.glb': glb }, { scale: 0 })).toMatch(/^scale must be/);
  });

  it('fetches no URL, and with the flag goes on without that texture', async () => {
    let requests = 0;
    const server = createServer((_request, response) => (requests++, response.end(png)));
    await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/a.png`;
    const files = { 'a.gltf': gltf.replace(imageName, url), [bufferName]: resources[bufferName] };
    expect(await fail(files)).toMatch(/is a URL/);
    const { root, report } = await buildAndOpen(makeFolder(files), { allowMissingTextures: true });
    server.close();
    expect(report.warnings).toEqual([expect.stringContaining(url)]);
    expect((await readMesh(root.levels[0].mesh)).images).toEqual([]);
    expect(requests).toBe(0);
  });
});

it('builds 5,000 parts that index one accessor of 500,000 vertices in under 1 GB', async () => {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  const points = Float32Array.from(
    { length: 1_500_000 },
    (_, at) => [Math.floor(at / 300), (at % 300) / 100, at % 9 === 2 ? 1 : 0][at % 3],
  );
  const positions = document.createAccessor('', buffer).setType('VEC3').setArray(points);
  for (let part = 0; part < 5000; part++) {
    const indices = document
      .createAccessor('', buffer)
      .setArray(Uint32Array.of(0, 49, 98).map((at) => at + part * 100));
    const primitive = document.createPrimitive().setAttribute('POSITION', positions).setIndices(indices);
    scene.addChild(document.createNode(`part ${part}`).setMesh(document.createMesh().addPrimitive(primitive)));
  }
  const input = makeFolder({ 'bim.glb': await io.writeBinary(document) });
  const script = `import { build } from './src/node/index.ts';
    const { parts } = await build(process.argv[1], { output: process.argv[2], threads: 0, bake: false });
    console.log(JSON.stringify([parts, process.resourceUsage().maxRSS]));`;
  const { stdout } = await start(process.execPath, [
    '--import',
    'tsx',
    '--input-type=module',
    '-e',
    script,
    input,
    makeFolder(),
  ]).ended;
  const [parts, peakKilobytes] = JSON.parse(stdout);
  expect(parts).toBe(5000);
  expect(peakKilobytes).toBeLessThan(1e6);
});

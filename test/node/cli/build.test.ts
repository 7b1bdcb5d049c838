import { Document } from '@gltf-transform/core';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { verify } from 'r3f-lod/node';
import sharp from 'sharp';
import { BoxGeometry, Matrix4, PlaneGeometry, SphereGeometry, Vector3 } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { beforeAll, describe, expect, it } from 'vitest';
import { decodeKtx2 } from '../../../src/cli/read/ktx2';
import { decodeBakeImage, encodeBakeImage } from '../../../src/cli/write/encode-image';
import type { BakedImpostor } from '../../../src/levels/bake';
import { decodeBake, encodeBake } from '../../../src/formats/tileset/bake-file';
import { decodeCopies } from '../../../src/formats/tileset/copies-file';
import type { TileJson } from '../../../src/formats/tileset/format';
import { readIndex } from '../../../src/formats/tileset/read-index';
import { addMesh, io, makeFolder, makeGlb, makeHills, makeRamp } from './files';
import { buildAndOpen, readJson, readMesh } from './output';

const listTiles = (tile: TileJson): TileJson[] => [tile, ...(tile.children ?? []).flatMap(listTiles)];
const buildDocument = async (document: Document, options = {}) =>
  buildAndOpen(makeFolder({ 'model.glb': await io.writeBinary(document) }), options);

beforeAll(
  async () => void io.registerDependencies({ 'meshopt.decoder': (await MeshoptDecoder.ready, MeshoptDecoder) }),
);

describe('a textured terrain', () => {
  let built: Awaited<ReturnType<typeof buildAndOpen>>;
  beforeAll(async () => {
    const folder = makeFolder({ 'hills.glb': await makeGlb(makeHills(64), await makeRamp(512)) });
    built = await buildAndOpen(folder, { tileTriangles: 600, bake: false });
  });

  it('is split into tiles that hold every triangle, and passes verify', async () => {
    expect(built.leaves.length).toBeGreaterThan(8);
    expect(built.leaves.reduce((sum, { levels }) => sum + levels[0].triangles, 0)).toBe(2 * 64 * 64);
    const { faults, checked, contactSheet } = await verify(built.output);
    expect(faults).toEqual([]);
    expect(Math.min(...Object.values(checked))).toBeGreaterThan(20);
    expect((await sharp(contactSheet).metadata()).width).toBeGreaterThan(500);
  });

  it('has a nested index, whose errors fall towards the leaves', () => {
    const tiles = listTiles(readJson(built.report.tileset).root);
    expect(tiles.some(({ content }) => content?.uri.endsWith('.json'))).toBe(true);
    for (const { geometricError, children = [] } of tiles) {
      for (const child of children) expect(child.geometricError).toBeLessThanOrEqual(geometricError);
    }
    for (const { kind, error, meanError } of built.regions.flatMap(({ levels }) => levels)) {
      expect(meanError).toBeLessThanOrEqual(error);
      expect(error === 0).toBe(kind === 'source');
    }
    expect(built.report.firstPictureBytes).toBeLessThan(built.report.bytes / 100);
  });

  it('has tiles that a glTF library reads, with the texels of the source in images cropped to them', async () => {
    for (const { levels } of built.leaves) {
      const root = (await io.read(levels[0].mesh!)).getRoot();
      const [primitive] = root.listMeshes()[0].listPrimitives();
      const { data, info } = await sharp(root.listTextures()[0].getImage()!)
        .raw()
        .toBuffer({ resolveWithObject: true });
      expect(info.width * info.height).toBeLessThan(512 ** 2 / 4);
      const crop: any = primitive.getMaterial()!.getBaseColorTextureInfo()!.getExtension('KHR_texture_transform');
      const uv = primitive.getAttribute('TEXCOORD_0')!.getElement(40, [0, 0]);
      const [x, y] = [info.width, info.height].map((size, axis) =>
        Math.min(size - 1, Math.floor(size * (uv[axis] * crop.getScale()[axis] + crop.getOffset()[axis]))),
      );
      for (const axis of [0, 1])
        expect(Math.abs(data[(y * info.width + x) * 3 + axis] - uv[axis] * 256)).toBeLessThan(5);
    }
  });

  it('is refused by a reader of an older version', () => {
    const json = readJson(built.report.tileset);
    json.asset.extras.r3fLod.version++;
    expect(() => readIndex(json, (uri) => uri)).toThrow(/format version 2.*Update/);
  });
});

describe('options', () => {
  it('makes levels at fixed ratios, and none past the error cap', async () => {
    const folder = makeFolder({ 'hills.glb': await makeGlb(makeHills(40)) });
    const { root } = await buildAndOpen(folder, { ratios: [0.1, 0.5, 0.25] });
    expect(root.levels.map(({ triangles }) => Math.round(triangles / 32))).toEqual([100, 50, 25, 10]);
    const capped = await buildAndOpen(folder, { ratios: [0.1, 0.5, 0.25], maxError: root.levels[2].error });
    expect(capped.root.levels).toHaveLength(3);
  });

  it('shrinks the photograph on a box for the distance, in the format asked for', async () => {
    const folder = makeFolder({ 'box.glb': await makeGlb(new BoxGeometry(), await makeRamp(1024)) });
    const { root } = await buildAndOpen(folder, { textureFormat: 'webp' });
    const { images } = await readMesh(root.levels.at(-1)!.mesh);
    const { format, width } = await sharp(images[0]!).metadata();
    expect(format).toBe('webp');
    expect(width).toBeLessThanOrEqual(256);
  });

  it('keeps the colour of a door that takes it from one swatch of a shrunk atlas', async () => {
    const red = { create: { width: 4, height: 4, channels: 3, background: 'red' } } as const;
    const atlas = sharp({ create: { width: 1024, height: 1024, channels: 3, background: '#9ab' } });
    const door = new PlaneGeometry(3, 3).translate(0, -5, 0.2);
    door.attributes.uv.array.fill(8 / 1024);
    const png = await atlas
      .composite([{ input: red, left: 6, top: 6 }])
      .png()
      .toBuffer();
    const folder = makeFolder({ 'hall.glb': await makeGlb(mergeGeometries([new PlaneGeometry(40, 30), door]), png) });
    const { root } = await buildAndOpen(folder, { textureFormat: 'png' });
    const seen = root.levels.filter(({ error }) => error < 3 / 4);
    for (const { mesh, images } of seen) {
      const [embedded] = (await readMesh(mesh)).images;
      const { data, info } = await sharp(embedded ?? images![0].uri)
        .removeAlpha()
        .raw()
        .toBuffer({ resolveWithObject: true });
      const at = 3 * (info.width + 1) * Math.floor(info.width / 128);
      expect([...data.subarray(at, at + 3)]).toEqual([255, 0, 0]);
    }
    expect(root.levels.length).toBeGreaterThan(seen.length);
  });

  it('writes KTX2 in whole blocks, with the colours of the source', async () => {
    const folder = makeFolder({ 'box.glb': await makeGlb(new BoxGeometry(), await makeRamp(130)) });
    const { root, output } = await buildAndOpen(folder, { textureFormat: 'ktx2' });
    const { images, json } = await readMesh(root.levels[0].mesh);
    expect(json).toMatchObject({ extensionsRequired: expect.arrayContaining(['KHR_texture_basisu']) });
    const { width, height, data } = await decodeKtx2(images[0]!);
    expect([width, height]).toEqual([132, 132]);
    const texel = data.subarray((33 * 132 + 99) * 4);
    [192, 64, 0].forEach((value, channel) => expect(Math.abs(texel[channel] - value)).toBeLessThan(10));
    expect((await verify(output)).faults).toEqual([]);
  });

  it('turns z up to y up, and scales', async () => {
    const folder = makeFolder({ 'fin.obj': 'v 0 0 0\nv 100 0 0\nv 0 200 400\nf 1 2 3\n' });
    const { root, report } = await buildAndOpen(folder, { up: 'z', scale: 1 / 100 });
    expect(root.bounds).toEqual([0, 0, -2, 1, 4, 0]);
    // 3D Tiles has z up again.
    expect(readJson(report.tileset).root.boundingVolume.box).toEqual([0.5, 1, 2, 0.5, 0, 0, 0, 1, 0, 0, 0, 2]);
  });

  it('keeps the shape and the place of a bolt with survey coordinates', async () => {
    const corners = [[500000.123, 0, 5000000.456], [500000.133, 0, 5000000.456], [500000.123, 0.01, 5000000.461]]; // prettier-ignore
    const folder = makeFolder({
      'bolt.obj': `${corners.map((corner) => `v ${corner.join(' ')}\n`).join('')}f 1 2 3\n`,
    });
    const { root } = await buildAndOpen(folder);
    const { array } = (await readMesh(root.levels[0].mesh)).primitives[0].attributes.position;
    corners.flat().forEach((value, at) => expect(array[at] + root.origin[at % 3]).toBeCloseTo(value, 5));
    expect((await io.read(root.levels[0].mesh!)).getRoot().listNodes()[0].getTranslation()).toEqual(root.origin);
  });
});

describe('parts', () => {
  it('batches 500 named parts, and keeps their ids and extras at every level', async () => {
    const document = new Document();
    const plant = document.createNode('plant');
    document.createScene().addChild(plant);
    const placeOf = (pump: number) => new Vector3((pump % 25) * 3, 0, Math.floor(pump / 25) * 3);
    for (let pump = 0; pump < 500; pump++) {
      const mesh = addMesh(document, new SphereGeometry(1 + pump / 5000, 8, 4));
      const node = document
        .createNode(`泵 ${pump}.a`)
        .setMesh(mesh)
        .setExtras({ assetId: `P-${pump}`, pump });
      plant.addChild(node.setTranslation(placeOf(pump).toArray()));
    }
    const { regions, table } = await buildDocument(document, { partKey: 'assetId', tileTriangles: 8000, bake: false });
    expect(table.partKey).toBe('assetId');
    expect(table.parts[8]).toMatchObject({ name: '泵 7.a', parent: 0, extras: { assetId: 'P-7' } });
    expect(regions.flatMap(({ levels }) => levels).length).toBeGreaterThan(6);
    for (const { levels, partRanges } of regions) {
      for (const level of levels) {
        const { primitives } = await readMesh(level.mesh);
        expect(primitives).toHaveLength(1);
        const [{ parts, attributes }] = primitives;
        const isWrong = (part: number, vertex: number) =>
          placeOf(table.parts[part].extras!.pump as number).distanceTo(
            new Vector3().fromArray(attributes.position.array, vertex * 3),
          ) >
            1.11 + 2 * level.error ||
          !partRanges.some((first, at) => at % 2 === 0 && first <= part && part <= partRanges[at + 1]);
        expect(parts.some(isWrong)).toBe(false);
      }
    }
  });

  it('stores a repeated mesh once, mirrored copies apart, and instances it for other viewers', async () => {
    const document = new Document();
    const scene = document.createScene();
    for (let copy = 0; copy < 100; copy++) {
      const node = document.createNode(`tank ${copy}`).setMesh(addMesh(document, new SphereGeometry(1, 24, 12)));
      scene.addChild(node.setTranslation([copy * 5, 0, 0]).setScale([copy % 2 ? -2 : 2, 2, 2]));
    }
    const { leaves, table, report, output } = await buildDocument(document, { tileTriangles: 2000, bake: false });
    expect(leaves.reduce((sum, { copies }) => sum + copies!.count, 0)).toBe(100);
    expect(new Set(leaves.map(({ levels }) => levels[0].mesh)).size).toBe(2);
    for (const { copies } of leaves) {
      const { matrices, parts } = decodeCopies(readFileSync(copies!.uri));
      parts.forEach((part, copy) => {
        expect(table.parts[part].name).toBe(`tank ${matrices[copy * 16 + 12] / 5}`);
        expect(new Matrix4().fromArray(matrices, copy * 16).determinant()).toBe(8);
      });
    }
    const tile = listTiles(readJson(report.tileset).root).find(({ extras }) => extras?.region.copies)!;
    const [node] = (await io.read(join(dirname(report.tileset), tile.content!.uri))).getRoot().listNodes();
    const instancing: any = node.getExtension('EXT_mesh_gpu_instancing');
    expect(instancing.getAttribute('TRANSLATION').getCount()).toBe(tile.extras!.region.copies!.count);
    expect((await verify(output, { contactSheet: false })).faults).toEqual([]);
  });

  it('numbers the parts of many files in one table, in the levels above them too', async () => {
    const files = await Promise.all([0, 1, 2].map(async (at) => [`${at}.glb`, await makeGlb(makeHills(12, at * 20))]));
    const { root, table } = await buildAndOpen(makeFolder(Object.fromEntries(files)), { bake: false });
    const [{ parts, attributes }] = (await readMesh(root.levels[0].mesh)).primitives;
    const fileOf = (part: number) => table.parts[table.parts[part + root.firstPart].parent].name;
    expect([...parts].map(fileOf)).toEqual(
      [...parts].map((_, at) => `${Math.abs(Math.round(attributes.position.array[at * 3] / 20))}.glb`),
    );
  });
});

it("keeps a bake's coverage and depth exactly, and its colours nearly", async () => {
  const noise = (seed: number) => Uint8Array.from({ length: 32 * 32 * 4 }, (_, at) => (at * at * seed) % 251);
  const maps = {
    width: 32,
    height: 32,
    shading: 'standard',
    color: noise(3),
    normal: noise(5),
    surface: noise(7),
    emissive: null,
    emissiveScale: 1,
  } as const;
  const bake: BakedImpostor = {
    kind: 'impostor',
    maps,
    views: 4,
    hemisphere: true,
    blankBelow: false,
    texelSize: 0.1,
    center: [1, 2, 3],
    radius: 2,
    halfSize: [1, 1, 1],
    cylinderRadius: 1,
  };
  const read = await decodeBake(await encodeBake(bake, encodeBakeImage), decodeBakeImage);
  expect({ ...read, maps }).toEqual(bake);
  expect(read.maps.surface).toEqual(maps.surface);
  for (const name of ['color', 'normal'] as const) {
    expect(read.maps[name]!.every((byte, at) => Math.abs(byte - maps[name][at]) <= (at % 4 === 3 ? 0 : 4))).toBe(true);
  }
});

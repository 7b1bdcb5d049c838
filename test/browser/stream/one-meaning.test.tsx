import { ScreenLOD, type LODEvent, type LODModelInfo, type ScreenLODProps } from 'r3f-lod';
import { Sphere, Vector3, type Material, type Mesh, type MeshStandardMaterial } from 'three';
import type { GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeRealModels } from '../../support/real-models';
import { paint, SmallGltf } from '../../support/small-gltf';
import { Lights } from '../components/subjects';
import {
  expectSamePicture,
  isBlue,
  isGreen,
  isRed,
  openWorld,
  PLAN_VIEW,
  type WorldStage,
} from '../components/world-stage';
import { Host } from './host';

/** In the plan view. */
const SQUARE_PIXELS = 256;

let mounts = 0;

async function show(world: WorldStage, props: ScreenLODProps, worldProps = {}) {
  let model!: LODModelInfo;
  await world.show(
    <>
      <Lights />
      <ScreenLOD key={mounts++} {...props} onLoad={(loaded) => (model = loaded)} />
    </>,
    worldProps,
  );
  expect(world.errors).toEqual([]);
  const parts = model.parts.map(({ id, parent, extras }) => ({ id, parent: parent?.id, extras }));
  return { picture: world.stage.pixels(), parts, bounds: model.bounds };
}

/** Checks that a file and its tileset agree, and leaves the tileset on the stage. */
async function showBothWays(gltf: string, props: ScreenLODProps = {}, worldProps = {}) {
  const host = await (await Host.open(null)).write({ 'a.gltf': gltf });
  const warnings = await host.build('a.gltf');
  const world = await openWorld(PLAN_VIEW);
  const file = await show(world, { ...props, src: `${host.origin}/a.gltf` }, worldProps);
  const tileset = await show(world, { ...props, src: host.src }, worldProps);
  expectSamePicture(tileset.picture, file.picture);
  expect(tileset.parts).toEqual(file.parts);
  const squares = [isRed, isGreen, isBlue].map((matches) => world.stage.countPixels(matches) / SQUARE_PIXELS);
  return { ...tileset, ids: tileset.parts.map(({ id }) => id), world, warnings, squares };
}

/** Two halves, side by side. */
async function encodeImage(left: string, right: string, type = 'image/png'): Promise<Uint8Array> {
  const context = new OffscreenCanvas(128, 128).getContext('2d')!;
  [left, right].forEach((color, at) => Object.assign(context, { fillStyle: color }).fillRect(64 * at, 0, 64, 128));
  return new Uint8Array(await (await context.canvas.convertToBlob({ type })).arrayBuffer());
}

function expectRedThenBlue(world: WorldStage): void {
  expect([isRed(...world.stage.colorAt(38, 48)), isBlue(...world.stage.colorAt(58, 48))]).toEqual([true, true]);
}

test.each([3, 48])('%i copies keep their own colours', async (count) => {
  const gltf = new SmallGltf();
  const copies = Array.from({ length: count }, (_, at) => at);
  const attributes = {
    TRANSLATION: gltf.addFloats(copies.flatMap((at) => [3 * at - 3, 0, 0])),
    _COLOR_0: gltf.addFloats(copies.flatMap((at) => (at % 2 ? [0, 1 - at / 99, 0] : [1 - at / 99, 0, 0]))),
  };
  const node = { mesh: gltf.addSquares(paint(1, 1, 1)), extensions: { EXT_mesh_gpu_instancing: { attributes } } };
  expect((await showBothWays(gltf.finish([node]))).squares).toEqual([2, count === 3 ? 1 : 1.5, 0]);
});

test('of the levels in a file, by name or by MSFT_lod, the finest shows from near', async () => {
  const gltf = new SmallGltf();
  const [fine, coarse] = [gltf.addSquares(paint(0, 1, 0)), gltf.addSquares(paint(1, 0, 0), { z: 0.2 })];
  const { squares, ids } = await showBothWays(
    gltf.finish([
      { name: 'Pump_LOD1', mesh: coarse },
      { name: 'Pump_LOD0', mesh: fine },
      { name: 'Tank', mesh: fine, translation: [3, 0, 0], extensions: { MSFT_lod: { ids: [3] } } },
      { name: 'Tank, far', mesh: coarse },
    ]),
  );
  expect([squares, ids]).toEqual([
    [0, 2, 0],
    ['Pump_LOD1', 'Pump_LOD0', 'Tank'],
  ]);
});

test('a hidden node is a part that is not drawn, and an extension that is left out is named', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const gltf = new SmallGltf();
  const mesh = gltf.addSquares(paint(1, 0, 0));
  const { squares, ids, warnings } = await showBothWays(
    gltf.finish([
      { name: 'shown', mesh, extensions: { ACME_sound: {} } },
      { name: 'hidden', children: [2], extensions: { KHR_node_visibility: { visible: false } } },
      { name: 'under it', mesh, translation: [3, 0, 0] },
    ]),
  );
  expect([squares, ids]).toEqual([
    [1, 0, 0],
    ['shown', 'hidden', 'under it'],
  ]);
  expect(warnings).toEqual(['a.gltf: the extension ACME_sound is left out']);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('ACME_sound'));
});

test('a model stands at its CESIUM_RTC centre', async () => {
  const gltf = new SmallGltf();
  const center = [500_003, 4_000_000, 0];
  const text = gltf.finish([{ mesh: gltf.addSquares(paint(1, 0, 0)) }], { extensions: { CESIUM_RTC: { center } } });
  const { bounds, squares } = await showBothWays(text, { position: [-500_000, -4_000_000, 0] });
  expect([bounds.getCenter(new Vector3()).toArray(), squares]).toEqual([center, [1, 0, 0]]);
});

test('parts have the names and extras of their nodes, and no name that a loader made up', async () => {
  const gltf = new SmallGltf();
  const [mesh] = [gltf.addSquares(paint(1, 0, 0)), gltf.addSquares(paint(0, 1, 0), { z: 1 })];
  gltf.json.meshes[0].primitives.push(gltf.json.meshes[1].primitives[0]);
  gltf.json.meshes[1].name = 'a mesh';
  const nodes = [
    { name: 'roof.1', mesh, children: [1], extras: { name: 'Roof' } },
    { mesh: 1, translation: [3, 0, 0] },
    { mesh, translation: [-3, 0, 0] },
  ];
  const clicks: unknown[] = [];
  const onClick = (event: LODEvent<MouseEvent>) => (event.stopPropagation(), clicks.push(event.part?.id));
  const { parts, world } = await showBothWays(gltf.finish(nodes), { onClick });
  expect(parts).toEqual([{ id: 'roof.1', extras: { name: 'Roof' } }]);
  for (const x of [24, 48, 72]) world.stage.pointer('click', x, 50);
  expect(clicks).toEqual([undefined, 'roof.1', 'roof.1']);
});

test('features are parts, with the properties of their table', async () => {
  const gltf = new SmallGltf();
  const _FEATURE_ID_0 = gltf.addFloats(
    [1, 0, 9].flatMap((id) => Array(6).fill(id)),
    1,
  );
  const featureIds = [{ featureCount: 2, attribute: 0, nullFeatureId: 9, propertyTable: 0 }];
  const mesh = gltf.addSquares(paint(0, 1, 0), {
    count: 3,
    attributes: { _FEATURE_ID_0 },
    extensions: { EXT_mesh_features: { featureIds } },
  });
  const EXT_structural_metadata = {
    schema: {
      classes: {
        room: {
          properties: {
            tag: { type: 'STRING' },
            area: { type: 'SCALAR', componentType: 'FLOAT32' },
            use: { type: 'ENUM', enumType: 'use' },
            isLit: { type: 'BOOLEAN' },
          },
        },
      },
      enums: {
        use: {
          values: [
            { name: 'office', value: 4 },
            { name: 'store', value: 7 },
          ],
        },
      },
    },
    propertyTables: [
      {
        class: 'room',
        count: 2,
        properties: {
          tag: {
            values: gltf.addView(new TextEncoder().encode('A1房2')),
            stringOffsets: gltf.addView(Uint32Array.of(0, 2, 6)),
          },
          area: { values: gltf.addView(Float32Array.of(12.5, 40)) },
          use: { values: gltf.addView(Uint16Array.of(7, 4)) },
          isLit: { values: gltf.addView(Uint8Array.of(0b10)) },
        },
      },
    ],
  };
  const text = gltf.finish([{ name: 'floor', mesh }], { extensions: { EXT_structural_metadata } });
  const { parts, squares, warnings } = await showBothWays(text, { parts: { 'room 1': { color: 'red' } } });
  expect(parts).toEqual([
    { id: 'floor', extras: {} },
    { id: 'room 1', parent: 'floor', extras: { featureId: 1, tag: '房2', area: 40, use: 'office', isLit: true } },
    { id: 'room 0', parent: 'floor', extras: { featureId: 0, tag: 'A1', area: 12.5, use: 'store', isLit: false } },
  ]);
  expect([squares, warnings]).toEqual([[1, 2, 0], []]);
});

test('features in a texture are parts', async () => {
  const gltf = new SmallGltf();
  const texture = { ...gltf.addTexture(await encodeImage('rgb(3 0 0)', 'rgb(5 1 0)')), channels: [0, 1] };
  const mesh = gltf.addSquares(paint(0, 1, 0), {
    count: 2,
    extensions: { EXT_mesh_features: { featureIds: [{ texture }] } },
  });
  const { ids, squares } = await showBothWays(gltf.finish([{ mesh }]), { parts: { 'feature 261': { color: 'red' } } });
  expect([ids, squares]).toEqual([
    ['feature 3', 'feature 261'],
    [1, 1, 0],
  ]);
});

test('a specular-glossiness material has its diffuse colours, and its glossiness as roughness', async () => {
  const gltf = new SmallGltf();
  const KHR_materials_pbrSpecularGlossiness = {
    diffuseTexture: gltf.addTexture(await encodeImage('red', 'blue')),
    specularFactor: [0.04, 0.04, 0.04],
    glossinessFactor: 0.5,
    specularGlossinessTexture: gltf.addTexture(await encodeImage('rgb(255 255 255 / 0.4)', 'rgb(255 255 255 / 0.4)')),
  };
  const mesh = gltf.addSquares({ extensions: { KHR_materials_pbrSpecularGlossiness } }, { count: 2 });
  const roughnesses: number[] = [];
  const extendLoader = visitMaterials(({ roughnessMap }) => {
    const context = new OffscreenCanvas(1, 1).getContext('2d')!;
    context.drawImage(roughnessMap!.image as ImageBitmap, 0, 0);
    roughnesses.push(Math.round(context.getImageData(0, 0, 1, 1).data[1] / 25.5));
  });
  expectRedThenBlue((await showBothWays(gltf.finish([{ mesh }]), {}, { extendLoader })).world);
  expect(new Set(roughnesses)).toEqual(new Set([8]));
});

test('a photograph is not turned by its Exif orientation, at full size or shrunk', async () => {
  const jpeg = await encodeImage('red', 'blue', 'image/jpeg');
  // One field: turn by 180°.
  const exif = [...'Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x03\0\0\0\0\0\0'].map((letter) =>
    letter.charCodeAt(0),
  );
  const turned = Uint8Array.of(0xff, 0xd8, 0xff, 0xe1, 0, exif.length + 2, ...exif, ...jpeg.subarray(2));
  for (const forceLevel of ['finest', 'coarsest'] as const) {
    const gltf = new SmallGltf();
    const mesh = gltf.addSquares(
      { pbrMetallicRoughness: { metallicFactor: 0, baseColorTexture: gltf.addTexture(turned) } },
      { count: 2 },
    );
    const host = await (await Host.open(null)).write({ 'a.gltf': gltf.finish([{ mesh }]) });
    await host.build('a.gltf');
    const world = await openWorld(PLAN_VIEW);
    for (const src of [`${host.origin}/a.gltf`, host.src]) {
      await show(world, { src, forceLevel });
      expectRedThenBlue(world);
    }
  }
});

function visitMaterials(visit: (material: MeshStandardMaterial) => void) {
  const afterRoot = async ({ scene }: GLTF) =>
    scene.traverse(
      (object) => 'isMesh' in object && visit((object as Mesh).material as Material as MeshStandardMaterial),
    );
  return (loader: GLTFLoader) => void loader.register(() => ({ name: 'app', afterRoot }));
}

test("a plugin that walks the scene changes a tileset's materials, from near and from far", async () => {
  const host = await Host.open('yard');
  const world = await openWorld(PLAN_VIEW);
  const extendLoader = visitMaterials((material) => Object.assign(material, { map: null }).color.set('blue'));
  for (const forceLevel of ['finest', 'coarsest'] as const) {
    await show(world, { src: host.src, forceLevel }, { extendLoader });
    expect(world.stage.countPixels(isBlue)).toBeGreaterThan(500);
    expect(world.stage.countPixels((red, green, blue) => Math.max(red, green) >= blue && blue > 0)).toBe(0);
  }
});

/** The distance in radii, the pixel error and the share that may be off, with the bounding sphere 150 and 40 px across. */
const NEAR_VIEWS = [
  [4.3, 0, 0.01],
  [4.3, 1, 0.12],
];
const VIEWS = [...NEAR_VIEWS, [16, 1, 0.2]];

async function expectSameAsFile(
  file: string,
  tileset: string,
  props: ScreenLODProps = {},
  views = VIEWS,
): Promise<void> {
  const world = await openWorld({ width: 200, height: 200, gl: { antialias: true }, camera: { fov: 35 } });
  const { center, radius } = (await show(world, { src: tileset })).bounds.getBoundingSphere(new Sphere());
  const { camera } = world.stage;
  Object.assign(camera, { near: radius / 2, far: 100 * radius }).updateProjectionMatrix();
  for (const [radii, pixelError, share] of views) {
    camera.position
      .set(0.5, 0.4, 1)
      .setLength(radii * radius)
      .add(center);
    camera.lookAt(center);
    const expected = await show(world, { ...props, src: file, pixelError: 0 }, { extendLoader: hideLinesAndPoints });
    const actual = await show(world, { ...props, src: tileset, pixelError });
    await world.stage.save(`built-${file.replace(/.*\//, '')}-${radii}-${pixelError}`);
    expectSamePicture(actual.picture, expected.picture, share);
    expect(actual.parts.map(({ id, parent }) => [id, parent])).toEqual(
      expected.parts.map(({ id, parent }) => [id, parent]),
    );
  }
}

/** The command leaves them out, and says so. */
function hideLinesAndPoints(loader: GLTFLoader): void {
  const afterRoot = async ({ scene }: GLTF) =>
    scene.traverse((object) => (object.visible &&= !('isLine' in object || 'isPoints' in object)));
  loader.register(() => ({ name: 'test', afterRoot }));
}

test('a tileset in format 1 looks like its source, and has its parts', () =>
  expectSameAsFile('/test/fixtures/format-1/yard0.glb', '/test/fixtures/format-1/out/tileset.json', {
    partKey: 'tag',
  }));

describeRealModels((files) => {
  test.each(files.filter((file) => /^formats\/.*\.gl(b|tf)$/.test(file)))(
    'the tileset of %s looks like it, and has its parts',
    async (file) => {
      const host = await Host.open(null);
      await host.build(`models/${file}`);
      await expectSameAsFile(`/models/${file}`, host.src);
    },
  );

  test('so does the stored tileset of the duplex, from near', () =>
    expectSameAsFile(
      '/models/twin/bim-duplex-architecture.glb',
      '/models/tilesets/r3f-lod-format-1/tileset.json',
      {
        partKey: 'globalId',
      },
      NEAR_VIEWS,
    ));
});

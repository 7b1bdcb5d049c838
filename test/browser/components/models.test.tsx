import { ScreenLOD, type LODGroup, type LODModelInfo } from 'r3f-lod';
import {
  BufferAttribute,
  BufferGeometry,
  Group,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  LOD,
  Mesh,
  MeshLambertMaterial,
  SphereGeometry,
  Vector3,
} from 'three';
import { expect, test, vi } from 'vitest';
import { readGltfFile } from '../../../src/formats/gltf/gltf-file';
import { serve, toGlb as packGlb } from '../stream/files';
import { createPlant, later, LEVEL_ERRORS, levelMesh, Lights, toGlb } from './subjects';
import {
  CLOSE_VIEW,
  expectSamePicture,
  isGreen,
  isRed,
  openWorld,
  PLAN_VIEW,
  refTo,
  STANDARD_VIEW,
} from './world-stage';

const LEVEL_URLS = ['/0.glb', '/1.glb', '/2.glb'];

test('each URL of a src array is a level, and one that is ready stands in for those that load', async () => {
  const world = await openWorld(STANDARD_VIEW);
  const files = LEVEL_URLS.map(() => later<Response>());
  const fetch = serve(Object.fromEntries(LEVEL_URLS.map((url, level) => [url, () => files[level].promise])));
  await world.mount(<ScreenLOD src={LEVEL_URLS} geometricErrors={LEVEL_ERRORS} />, { fetch });
  expect(world.levelFrom(5)).toBe(-1);
  for (const level of [2, 1, 0]) {
    const before = world.level();
    files[level].resolve(new Response(await toGlb(levelMesh(level))));
    await world.stage.waitUntil(() => world.level() !== before);
    expect(world.level()).toBe(level);
  }
  expect([20, 200].map((distance) => world.levelFrom(distance))).toEqual([1, 2]);
});

test('a level that arrives fades in over its stand-in', async () => {
  const world = await openWorld(PLAN_VIEW, { fadeDuration: 0.4 });
  const file = later<Response>();
  const fetch = serve({ '/0.glb': () => file.promise, '/1.glb': await toGlb(levelMesh(1)) });
  await world.mount(<ScreenLOD src={['/0.glb', '/1.glb']} distances={[0, 100]} />, { fetch });
  await world.stage.waitUntil(() => world.level() === 1);
  file.resolve(new Response(await toGlb(levelMesh(0))));
  await world.stage.waitUntil(() => (world.stage.step(0.1), world.stage.countPixels(isRed) > 0));
  expect([world.stage.countPixels(isRed), world.stage.countPixels(isGreen)]).toEqual([64, 192]);
});

test('MSFT_lod gives levels with their thresholds, and one part', async () => {
  const world = await openWorld(STANDARD_VIEW);
  const levels = [0, 1, 2].map((level) => levelMesh(level));
  // With a material for each side, the loader makes a group of meshes with names of its own.
  Object.assign(levels[0], { name: 'crate', material: Array(6).fill(levels[0].material) });
  const { json, binary } = readGltfFile(await toGlb(levels));
  const ref = refTo<LODGroup>();
  const shareAt = (distance: number): number => (Math.PI / 4) * (3 / distance ** 2);
  json.nodes[0].extensions = { MSFT_lod: { ids: [1, 2] } };
  json.nodes[0].extras = { MSFT_screencoverage: [shareAt(10), shareAt(100), 0] };
  const file = await packGlb({ ...json, scenes: [{ nodes: [0] }] }, new Uint8Array(binary!));
  await world.show(<ScreenLOD ref={ref} src="/lod.glb" />, { fetch: serve({ '/lod.glb': file }) });
  expect(ref.current.getParts().map(({ id }) => id)).toEqual(['crate']);
  expect([8, 10, 98, 100].map((distance) => world.levelFrom(distance))).toEqual([0, 1, 1, 2]);
});

test('nodes named _LOD0, _LOD1... are levels, whose errors are measured', async () => {
  const world = await openWorld(STANDARD_VIEW);
  const levels = [2, 1.96, 1.6].map((size, level) =>
    Object.assign(levelMesh(level, size), { name: `crate_LOD${level}` }),
  );
  await world.show(<ScreenLOD src="/crate.glb" />, { fetch: serve({ '/crate.glb': await toGlb(levels) }) });
  expect([8, 40, 90, 400].map((distance) => world.levelFrom(distance))).toEqual([0, 1, 1, 2]);
});

test("three's own LOD in an object keeps its distances", async () => {
  const world = await openWorld(STANDARD_VIEW);
  const lod = new LOD();
  [0, 20, 40].forEach((distance, level) => lod.addLevel(levelMesh(level), distance));
  await world.show(<ScreenLOD object={lod} />);
  expect([5, 25, 45].map((distance) => world.levelFrom(distance))).toEqual([0, 1, 2]);
});

test('a thousand components with the same JSX share one build and a few draws', async () => {
  const world = await openWorld(PLAN_VIEW);
  const messages = vi.spyOn(Worker.prototype, 'postMessage');
  await world.show(
    Array.from({ length: 1000 }, (_none, at) => (
      <ScreenLOD key={at} position={[(at % 40) / 4 - 5, Math.floor(at / 40) / 4 - 3, 0]} scale={0.1}>
        <mesh>
          <sphereGeometry args={[1, 12, 8]} />
          <meshBasicMaterial color={at % 2 ? 'red' : 'lime'} />
        </mesh>
      </ScreenLOD>
    )),
  );
  expect(messages.mock.calls.filter(([message]) => message.path?.[0] === 'build')).toHaveLength(1);
  messages.mockRestore();
  expect(world.stats).toMatchObject({ objectsDrawn: 1000, draws: 1 });
  expect(world.stage.drawn.triangles).toBeLessThan(world.stats.sourceTriangles / 3);
  expect(Math.min(world.stage.countPixels(isRed), world.stage.countPixels(isGreen))).toBeGreaterThan(200);
});

test('a model is drawn before its levels are built, and looks the same with them', async () => {
  const world = await openWorld(CLOSE_VIEW);
  const { plant } = createPlant();
  plant.scale.setScalar(0.5);
  const expected = await world.plain([<Lights key="lights" />, <primitive key="plant" object={plant.clone()} />]);
  const source = world.stage.drawn.triangles;
  await world.mount([<Lights key="lights" />, <ScreenLOD key="plant" object={plant} />]);
  expectSamePicture(await world.frame(), expected);
  await world.settle();
  expectSamePicture(world.stage.pixels(), expected, 0.12);
  expect(world.stage.drawn.triangles).toBeLessThan(source);
});

test('quantized, interleaved and unindexed geometry gives the same bounds, picture and hits', async () => {
  const world = await openWorld(CLOSE_VIEW, { pixelError: 0 });
  const floats = new SphereGeometry(1, 16, 8).deleteAttribute('uv');
  const { position, normal } = floats.attributes;
  const quantize = ({ array }: typeof position): BufferAttribute =>
    new BufferAttribute(
      Int16Array.from(array, (value) => Math.round(value * 32767)),
      3,
      true,
    );
  const woven = new InterleavedBuffer(
    Float32Array.from({ length: position.count * 6 }, (_none, at) =>
      (at % 6 < 3 ? position : normal).getComponent(Math.floor(at / 6), at % 3),
    ),
    6,
  );
  const withAttributes = (attributes: BufferGeometry['attributes']): BufferGeometry =>
    Object.assign(new BufferGeometry().setIndex(floats.index), { attributes });
  const geometries = [
    floats,
    withAttributes({ position: quantize(position), normal: quantize(normal) }),
    withAttributes({
      position: new InterleavedBufferAttribute(woven, 3, 0),
      normal: new InterleavedBufferAttribute(woven, 3, 3),
    }),
    floats.toNonIndexed(),
  ];
  const results = [];
  for (const geometry of geometries) {
    const before = geometry.attributes.position.array.slice();
    const [size, point] = [new Vector3(), new Vector3()];
    const object = new Group().add(new Mesh(geometry, new MeshLambertMaterial()));
    const onLoad = ({ bounds }: LODModelInfo): unknown => bounds.getSize(size);
    await world.show(
      <>
        <Lights />
        <ScreenLOD object={object} scale={3} onLoad={onLoad} onClick={(event) => point.copy(event.point)} />
      </>,
    );
    world.stage.pointer('click', 55, 40);
    expect(geometry.attributes.position.array).toEqual(before);
    expect(world.stats.triangles).toBe(224);
    const picture = world.stage.pixels();
    world.store.getState().configure({ pixelError: 8 });
    await world.settle();
    expect(world.stats.triangles).toBeLessThan(112);
    world.store.getState().configure({ pixelError: 0 });
    results.push({ size, point, picture });
  }
  expect(results[0].point.length()).toBeCloseTo(3, 0);
  for (const { size, point, picture } of results) {
    expect(size.distanceTo(results[0].size)).toBeLessThan(2 / 32767);
    expect(point.distanceTo(results[0].point)).toBeLessThan(3 / 32767);
    expectSamePicture(picture, results[0].picture);
  }
});

test('a model that is replaced is drawn in place of the old one, and a file is fetched once for all', async () => {
  const world = await openWorld(PLAN_VIEW);
  const fetch = vi.fn(serve({ '/0.glb': await toGlb(levelMesh(2)), '/1.glb': await toGlb(levelMesh(1)) }));
  const pair = (src: string) => [-3, 3].map((x) => <ScreenLOD key={x} src={src} position-x={x} />);
  await world.show(pair('/0.glb'), { fetch });
  await world.show(pair('/1.glb'), { fetch });
  expect([world.stage.countPixels(), world.stage.countPixels(isGreen)]).toEqual([512, 512]);
  expect(fetch).toHaveBeenCalledTimes(2);
});

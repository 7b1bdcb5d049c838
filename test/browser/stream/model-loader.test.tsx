import { Vector3, type Mesh, type MeshBasicMaterial } from 'three';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ModelLoader, type ModelLoaderOptions } from '../../../src/sources/files/model-loader';
import { createStage } from '../../support/stage';
import { serve, toGlb, TRIANGLE, triangleFiles, triangleGltf, type Files } from './files';

async function open(files: Files, options: ModelLoaderOptions = {}) {
  const stage = await createStage({ width: 64, height: 64 });
  const fetch = vi.fn(serve(files));
  const loader = new ModelLoader(stage.renderer, { fetch, ...options });
  onTestFinished(() => loader.dispose());
  return { stage, fetch, loader, load: (signal = new AbortController().signal) => loader.load('/site/model', signal) };
}

const glb = () => toGlb(triangleGltf({ buffers: [{ byteLength: TRIANGLE.byteLength }] }), TRIANGLE);

test("the app's fetch serves a glTF, its buffer and its texture", async () => {
  const { stage, fetch, load } = await open(await triangleFiles());
  await stage.show(<primitive object={(await load()).scene} />);
  stage.step();
  expect(stage.colorAt()).toEqual([255, 0, 0]);
  expect(fetch.mock.calls.map(([url]) => new URL(url).pathname).sort()).toEqual([
    '/site/maps/red.png',
    '/site/model',
    '/site/shape.bin',
  ]);
});

test('a GLB is known by its content', async () => {
  const { stage, load } = await open({ ...(await triangleFiles()), '/site/model': await glb() });
  await stage.show(<primitive object={(await load()).scene} />);
  expect(stage.step().triangles).toBe(1);
});

test("embedded data does not go through the app's fetch", async () => {
  const uri = `data:application/octet-stream;base64,${btoa(String.fromCharCode(...new Uint8Array(TRIANGLE.buffer)))}`;
  const { fetch, load } = await open(await triangleFiles({ buffers: [{ uri, byteLength: TRIANGLE.byteLength }] }));
  await load();
  expect(fetch).toHaveBeenCalledTimes(2);
});

test("extendLoader adds an app's plugin", async () => {
  const afterRoot = vi.fn(() => null);
  const { load } = await open(await triangleFiles(), {
    extendLoader: (loader) => loader.register(() => ({ name: 'app', afterRoot })),
  });
  await load();
  expect(afterRoot).toHaveBeenCalledOnce();
});

test('disposing of a model frees all it holds, and again is harmless', async () => {
  const { stage, load } = await open(await triangleFiles());
  const model = await load();
  await stage.show(<primitive object={model.scene} />);
  stage.step();
  const { memory } = stage.renderer.info;
  const held = { ...memory };
  model.dispose();
  model.dispose();
  expect(memory).toMatchObject({ geometries: held.geometries - 1, textures: held.textures - 1 });
  expect(((model.scene.children[0] as Mesh).material as MeshBasicMaterial).map!.image).toMatchObject({ width: 0 });
});

describe('aborting', () => {
  test.each(['/site/model', '/site/shape.bin', '/site/maps/red.png'])('cancels the request for %s', async (path) => {
    const { fetch, load } = await open({ ...(await triangleFiles()), [path]: () => new Promise(() => {}) });
    const controller = new AbortController();
    const loading = load(controller.signal);
    const [, init] = await vi.waitUntil(() => fetch.mock.calls.find(([url]) => url.endsWith(path)), 30_000);
    controller.abort();
    await expect(loading).rejects.toMatchObject({ name: 'AbortError' });
    expect(init.signal!.aborted).toBe(true);
  });

  test('beforehand asks for nothing', async () => {
    const { fetch, load } = await open({});
    await expect(load(AbortSignal.abort())).rejects.toMatchObject({ name: 'AbortError' });
    expect(fetch).not.toHaveBeenCalled();
  });

  test('afterwards leaves the model whole', async () => {
    const { stage, loader, load } = await open(await triangleFiles());
    const controller = new AbortController();
    const { scene } = await load(controller.signal);
    controller.abort();
    loader.dispose();
    await stage.show(<primitive object={scene} />);
    stage.step();
    expect(stage.colorAt()).toEqual([255, 0, 0]);
  });

  test('by disposing of the loader leaves it fit for use', async () => {
    const { loader, load } = await open(await triangleFiles());
    const loading = load();
    loader.dispose();
    await expect(loading).rejects.toMatchObject({ name: 'AbortError' });
    expect((await load()).scene.children).toHaveLength(1);
  });
});

const status = (code: number) => () => new Response(null, { status: code });
test.each<[string, string, () => Promise<Files[string]>, RegExp]>([
  ['a 404', 'model', async () => status(404), /HTTP 404\. Check the path/],
  ['a 403', 'model', async () => status(403), /HTTP 403\. Send credentials/],
  ['no network', 'model', async () => () => Promise.reject(new TypeError('offline')), /offline.*CORS/],
  ['an HTML page', 'model', async () => '\n<!DOCTYPE html><p>Home', /HTML page.*Check the path/],
  ['an empty file', 'model', async () => '', /is empty/],
  ['a cut-off GLB', 'model', async () => (await glb()).slice(0, 200), /cut off: it has 200 of \d+ bytes\. Upload/],
  ['a cut-off glTF', 'model', async () => JSON.stringify(triangleGltf()).slice(0, 200), /cut off or damaged/],
  ['another format', 'model', async () => 'solid cube', /neither glTF nor GLB\. Convert/],
  ['glTF 1', 'model', async () => '{"asset":{"version":"1.0"}}', /not glTF 2/],
  ['no scene', 'model', async () => '{"asset":{"version":"2.0"}}', /no scene/],
  ['a missing buffer', 'shape.bin', async () => status(404), /buffer \S+shape\.bin, which .* 404/],
  ['a cut-off buffer', 'shape.bin', async () => TRIANGLE.slice(0, 2), /shape\.bin, which is cut off/],
  ['a missing texture', 'maps/red.png', async () => status(404), /texture \S+red\.png, which .* 404\. Check the path/],
  ['a damaged texture', 'maps/red.png', async () => 'no picture', /red\.png, which is damaged/],
])('%s gives an error with the URL, the cause and the cure', async (_, path, body, message) => {
  const { load } = await open({ ...(await triangleFiles()), [`/site/${path}`]: await body() });
  const loading = load();
  await expect(loading).rejects.toThrow(message);
  await expect(loading).rejects.toThrow('/site/model ');
});

describe('MSFT_lod', () => {
  const withLevels = (name: string, ids: number[], more: object) => ({
    name,
    mesh: 0,
    extensions: { MSFT_lod: { ids } },
    ...more,
  });
  const loadNodes = async (nodes: object[], roots: number[]) =>
    (await (await open(await triangleFiles({ nodes, scenes: [{ nodes: roots }] }))).load()).scene;

  test('becomes a group of named levels with their coverage', async () => {
    const extras = { MSFT_screencoverage: [Math.PI / 16, Math.PI / 400, 0] };
    const scene = await loadNodes([withLevels('tower', [1, 2], { extras }), { mesh: 0 }, { mesh: 0 }], [0]);
    const [tower] = scene.children;
    expect(tower).toMatchObject({ type: 'Group', name: 'tower' });
    expect(tower.children.map(({ name }) => name)).toEqual(['tower_LOD0', 'tower_LOD1', 'tower_LOD2']);
    expect(tower.userData.lodCoverage).toEqual([expect.closeTo(0.5), expect.closeTo(0.1), 0]);
  });

  test('keeps levels in place, also when nodes share them', async () => {
    const nodes = [
      withLevels('a', [2, 3], { translation: [5, 0, 0], scale: [2, 2, 2] }),
      withLevels('b', [2], { translation: [9, 0, 0] }),
      { mesh: 0 },
      { mesh: 0, translation: [6, 0, 0] },
    ];
    const { children } = await loadNodes(nodes, [0, 1]);
    const places = children.map((group) => group.children.map((level) => level.getWorldPosition(new Vector3()).x));
    expect(places).toEqual([
      [5, 5, 6],
      [9, 9],
    ]);
    expect(children[0].userData.lodCoverage).toBeUndefined();
  });

  test('that names no node is an error', async () => {
    await expect(loadNodes([withLevels('a', [7], {})], [0])).rejects.toThrow('MSFT_lod of node 0');
  });
});

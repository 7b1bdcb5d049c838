import { ImplicitTilingPlugin } from '3d-tiles-renderer/core/plugins';
import { TilesRenderer } from '3d-tiles-renderer/three';
import { GLTFExtensionsPlugin, ReorientationPlugin } from '3d-tiles-renderer/three/plugins';
import { LODTiles, type LODTilesProps } from 'r3f-lod/tiles';
import { StrictMode, type ReactNode } from 'react';
import { Box3, Sphere, Vector3 } from 'three';
import { beforeEach, expect, test, vi } from 'vitest';
import type { Fault } from '../../../bench/streaming/server';
import { describeRealModels } from '../../support/real-models';
import { expectSamePicture } from '../components/world-stage';
import { Host, listRegions } from './host';
import { aim, countHoles, Daylight, openTown, OVERHEAD, rest, STREET, streaming, Town } from './town';
import { MeshoptDecoder } from 'meshoptimizer/decoder';

const lit = (props: LODTilesProps): ReactNode => (
  <>
    <Daylight />
    <LODTiles {...props} />
  </>
);

// The library warns of every 1.1 tileset, and logs what it also reports.
beforeEach(() => {
  const spies = (['warn', 'error'] as const).map((name) => vi.spyOn(console, name).mockImplementation(() => {}));
  return () => spies.forEach((spy) => spy.mockRestore());
});

test("the command's tileset looks as it does in <ScreenLOD>, through failures, a token and StrictMode", async () => {
  const host = await Host.open('town');
  const world = await openTown(STREET, { fadeDuration: 0.1 });
  await world.show(<Town src={host.src} />);
  const expected = world.stage.pixels();
  await world.show(null);
  await host.setRules({ failEvery: 10, credentials: { query: 'key=1', authorization: 'token' } });
  const withToken = (url: string, init: RequestInit) => fetch(url, { ...init, headers: { Authorization: 'token' } });
  await world.stage.show(
    <StrictMode>{world.wrap(lit({ src: `${host.src}?key=1` }), { fetch: withToken })}</StrictMode>,
  );
  await world.settle();
  expectSamePicture(world.stage.pixels(), expected, 0.002);
  expect(world.errors).toEqual([]);
  expect(streaming(world)).toMatchObject({ loading: 0, failed: 0, isMemoryLimited: false });
  expect(world.stats.memoryBytes).toBe(streaming(world).cacheBytes);
  expect(streaming(world).tiles).toBeGreaterThan(5);
});

test("another tool's errors are shown at 16 times the pixel error", async () => {
  const host = await Host.open('town');
  const json = await (await fetch(host.src)).json();
  await host.setRules({ bodies: { '/other.json': JSON.stringify({ ...json, asset: { version: '1.1' } }) } });
  const world = await openTown(OVERHEAD, { pixelError: 0.5 });
  const onLoad = vi.fn<Required<LODTilesProps>['onLoad']>();
  for (const src of [host.src, `${host.origin}/other.json`]) await world.show(lit({ src, onLoad }));
  expect(onLoad.mock.calls.map(([{ tiles }]) => tiles.errorTarget)).toEqual([0.5, 8]);
  expect(onLoad.mock.calls[0][0].bounds.max.distanceTo(new Vector3(128, 42, 128))).toBeLessThan(1e-6);
});

test('it settles when the budget is full and when the root is missing, and says so', async () => {
  const host = await Host.open('town');
  const world = await openTown(OVERHEAD, { budget: { memoryMB: 0.3 } });
  await world.show(lit({ src: host.src }));
  expect(world.errors).toEqual([]);
  expect(streaming(world).isMemoryLimited).toBe(true);
  expect(countHoles(world)).toBe(0);
  await world.show(lit({ src: `${host.origin}/none.json` }));
  expect(world.errors).toEqual([expect.stringContaining('/none.json was answered with HTTP 404')]);
});

test('it is within the budget in every frame, also while it moves and after the budget is lowered', async () => {
  const host = await Host.open('town');
  const world = await openTown(OVERHEAD, { fadeDuration: 0.1, pixelError: 0.3 });
  let tiles!: TilesRenderer;
  await world.mount(lit({ src: host.src, extendTiles: (made) => (tiles = made) }));
  for (const [memoryMB, x] of [
    [1.1, -50],
    [1.1, 50],
    [0.6, 50],
  ]) {
    world.store.getState().configure({ budget: { memoryMB } });
    aim(world, [x, 90, -40], [x, 0, -41]);
    await world.stage.stepUntil(() => {
      let bytes = 0;
      tiles.forEachLoadedModel((_scene, tile) => (bytes += tiles.lruCache.getMemoryUsage(tile)));
      expect(bytes).toBeLessThanOrEqual(memoryMB * 2 ** 20);
      return world.store.getState().settled;
    });
    await world.frame();
    expect(countHoles(world)).toBe(0);
    expect(streaming(world).cacheBytes).toBeGreaterThan((memoryMB * 2 ** 20) / 2);
    expect(streaming(world).isMemoryLimited).toBe(true);
  }
  await host.forgetRequests();
  await rest(world);
  expect(await host.requests()).toEqual([]);
});

test("a tile's own images get the query, the world's fetch and retries, and one that is missing is reported once", async () => {
  const host = await Host.open('yard');
  const image = listRegions(await host.readTree()).flatMap(({ levels }) => levels[0]?.images ?? [])[0].uri;
  const credentials = { query: 'key=1', authorization: 'token' };
  const withToken = (url: string, init: RequestInit) => fetch(url, { ...init, headers: { Authorization: 'token' } });
  const world = await openTown(OVERHEAD, { pixelError: 0 }, { width: 256, height: 128 });
  aim(world, [1.5, 1, 5], [1.5, 1, 0]);
  const showWith = async (replies: Fault[], isLasting: boolean): Promise<void> => {
    await world.show(null);
    await host.setRules({ credentials, faults: { [image]: { replies, isLasting } } });
    await world.show(lit({ src: `${host.src}?key=1` }), { fetch: withToken });
  };
  await showWith([503], false);
  expect(world.errors).toEqual([]);
  expect(world.stage.countPixels((red, _green, blue) => blue > 2 * red + 30)).toBeGreaterThan(100);
  await showWith([404], true);
  expect(world.errors).toEqual([expect.stringContaining(`${image}, which was answered with HTTP 404`)]);
});

test('a tileset that is too new, or holds itself, is refused with its URL and the reason', async () => {
  const host = await Host.open('town');
  const { root, geometricError } = await (await fetch(host.src)).json();
  const holding = (uri: string, version = '1.1'): string =>
    JSON.stringify({ asset: { version }, geometricError, root: { ...root, content: { uri }, children: [] } });
  const bodies = {
    '/new.json': holding('tileset.json', '2.0'),
    '/a.json': holding('b.json'),
    '/b.json': holding('a.json'),
  };
  await host.setRules({ bodies });
  const world = await openTown(OVERHEAD);
  for (const [path, message] of [
    ['/new.json', /\/new.json .*3D Tiles 2.0/],
    ['/a.json', /\/b.json .*holds itself/],
  ] as const) {
    await world.show(lit({ src: host.origin + path }));
    expect(world.errors.splice(0)).toEqual([expect.stringMatching(message)]);
  }
  expect((await host.requests()).length).toBeLessThan(8);
});

describeRealModels((files) => {
  const samples = files.filter((path) => /^tilesets\/[^/]+\/tileset\.json$/.test(path));
  test.each(samples)('%s is drawn as the stock library draws it', async (path) => {
    const world = await openTown(OVERHEAD, {}, { width: 256, height: 256, camera: { fov: 50, near: 0.05, far: 5000 } });
    const bounds = new Box3();
    await world.show(lit({ src: `/models/${path}`, onLoad: (tileset) => bounds.copy(tileset.bounds) }));
    const { center, radius } = bounds.getBoundingSphere(new Sphere());
    aim(
      world,
      center
        .clone()
        .addScaledVector(new Vector3(0.6, 0.9, 1.1), radius)
        .toArray(),
      center.toArray(),
    );
    await world.settle();
    const actual = world.stage.pixels();
    await world.stage.save(`tiles-${path.split('/')[1]}`);
    expect(world.errors).toEqual([]);

    // The stock library draws nothing of a tile with several contents.
    if (path.includes('houses-trees')) return expect(world.stage.drawn.triangles).toBe(10_868);

    const stock = new TilesRenderer(`/models/${path}`);
    const isOnEarth = path.includes('1.0-');
    const plugins = [
      new ImplicitTilingPlugin(),
      new GLTFExtensionsPlugin({ autoDispose: false, meshoptDecoder: MeshoptDecoder }),
      new ReorientationPlugin({ recenter: isOnEarth }),
    ];
    for (const plugin of plugins) stock.registerPlugin(plugin);
    // The command's errors are measured, and are meant to be shown at a pixel.
    if (path.includes('r3f-lod')) stock.errorTarget = 1;
    stock.setCamera(world.stage.camera);
    stock.setResolution(world.stage.camera, 256, 256);
    await world.plain(
      <>
        <Daylight />
        <primitive object={stock.group} />
      </>,
    );
    let quietFrames = 0;
    await world.stage.stepUntil(() => {
      stock.update();
      return (quietFrames = stock.root && stock.loadProgress === 1 ? quietFrames + 1 : 0) > 5;
    });
    expectSamePicture(actual, await world.frame());
    stock.dispose();
  });
});

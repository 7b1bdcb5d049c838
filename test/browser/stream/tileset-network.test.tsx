import fc from 'fast-check';
import { ScreenLOD } from 'r3f-lod';
import { MathUtils } from 'three';
import { expect, test, vi } from 'vitest';
import type { TileRegion } from '../../../src/formats/tileset/format';
import { expectSamePicture } from '../components/world-stage';
import { Host, listRegions } from './host';
import { aim, countHoles, openTown, OVERHEAD, pause, rest, STREET, streaming, Town } from './town';

const holds = ({ bounds }: TileRegion, x: number, z: number): boolean =>
  x > bounds[0] && x < bounds[3] && z > bounds[2] && z < bounds[5];
const leafAt = (root: TileRegion, x: number, z: number): TileRegion =>
  listRegions(root).findLast((region) => holds(region, x, z))!;

test('the coarsest level comes first, no frame has a hole, and it settles once, after the last fade', async () => {
  const host = await Host.open('town', { delayMs: 60 });
  const root = await host.readTree();
  const world = await openTown(OVERHEAD, { fadeDuration: 0.3, hysteresis: 0.2 });
  const onSettled = vi.fn();
  await world.mount(<Town src={host.src} />, { onSettled });
  await world.stage.stepUntil(() => world.stage.drawn.triangles > 0);
  expect(world.stage.drawn.triangles).toBe(root.levels[0].triangles);
  let mostFades = 0;
  while (onSettled.mock.calls.length === 0) {
    await world.frame(0.05);
    expect(countHoles(world)).toBe(0);
    mostFades = Math.max(mostFades, world.stats.fades);
    await pause();
  }
  expect(world.stats.progress.done).toBeGreaterThan(0);
  const settled = world.stage.pixels();
  await world.stage.save('tileset-town');
  expect(mostFades).toBeGreaterThan(0);
  const paths = (await host.requests()).map(({ path }) => path).filter((path) => path.endsWith('.glb'));
  expect(paths[0]).toBe(root.levels[0].mesh);
  expect(paths).toContain(leafAt(root, -50, -40).levels[0].mesh);
  expect(new Set(paths).size).toBe(paths.length);

  for (let frame = 0; frame < 10; frame++) {
    await pause(50);
    expect((await world.frame()).data).toEqual(settled.data);
  }
  expect(onSettled).toHaveBeenCalledOnce();
  expect((await host.requests()).map(({ path }) => path)).not.toContain(leafAt(root, 100, 100).levels[0].mesh);
});

test('the first request is made at once, while the loader is still to be imported, and only once', async () => {
  const host = await Host.open('town');
  const world = await openTown(OVERHEAD);
  const appFetch = vi.fn((url: string, init: RequestInit) => fetch(url, init));
  await world.mount(<Town src={host.src} />, { fetch: appFetch });
  expect(appFetch).toHaveBeenCalledExactlyOnceWith(host.src, expect.anything());
  await world.settle();
  expect(appFetch.mock.calls.filter(([url]) => url === host.src)).toHaveLength(1);
});

test('a demand loop streams to the end by itself', async () => {
  const host = await Host.open('town', { delayMs: 20 });
  const stepped = await openTown(STREET);
  await stepped.show(<Town src={host.src} />);
  const world = await openTown(STREET, {}, { frameloop: 'demand' });
  await world.show(<Town src={host.src} />);
  expectSamePicture(world.stage.pixels(), stepped.stage.pixels());
});

test('detail behind a wall is not fetched until the wall goes', async () => {
  const host = await Host.open('town');
  const sources = listRegions(await host.readTree()).map(({ levels }) => levels[0].kind === 'source' && levels[0].mesh);
  const countSources = async (): Promise<number> =>
    (await host.requests()).filter(({ path }) => sources.includes(path)).length;
  const world = await openTown([
    [-64, 2, 150],
    [-64, 8, 0],
  ]);
  const scene = (isWalled: boolean) => (
    <>
      <ScreenLOD position={[-64, 0, 140]} visible={isWalled}>
        <mesh>
          <boxGeometry args={[100, 100, 1]} />
        </mesh>
      </ScreenLOD>
      <Town src={host.src} />
    </>
  );
  await world.show(scene(true));
  expect(await countSources()).toBe(0);
  await world.show(scene(false));
  expect(await countSources()).toBeGreaterThan(0);
});

test("what a tileset's own heavy tiles hide is not fetched, and the picture is the same", async () => {
  const host = await Host.open('city');
  const world = await openTown(STREET, { pixelError: 0.25 }, { width: 480, height: 270 });
  const poses = fc.tuple(fc.integer({ min: -5, max: 5 }), fc.integer({ min: -200, max: 200 }), fc.nat(359));
  const fetchedBytes = [0, 0];
  for (const [street, z, degrees] of fc.sample(poses, { seed: 8, numRuns: 3, unbiased: true })) {
    const radians = MathUtils.degToRad(degrees);
    aim(world, [32 * street, 2, z], [32 * street + 9 * Math.sin(radians), 3, z + 9 * Math.cos(radians)]);
    const pictures = [];
    for (const occlusion of [false, true]) {
      world.store.getState().configure({ occlusion });
      await world.show(<Town src={host.src} />);
      pictures.push(world.stage.pixels());
      fetchedBytes[Number(occlusion)] += streaming(world).downloadedBytes;
      await world.show(null);
    }
    expectSamePicture(pictures[1], pictures[0], 0);
  }
  expect(fetchedBytes[1]).toBeLessThan(0.7 * fetchedBytes[0]);
});

test('what the camera is heading for is fetched ahead, and what it has left is cancelled', async () => {
  const host = await Host.open('town');
  const root = await host.readTree();
  const world = await openTown(OVERHEAD);
  const flyTo = (x: number): void => aim(world, [x, 60, -32], [x, 0, -33]);
  flyTo(-110);
  await world.show(<Town src={host.src} />);
  await rest(world);
  const ahead = leafAt(root, 30, -32).levels.map(({ mesh }) => mesh);
  const hasAskedAhead = async (): Promise<boolean> => (await host.requests()).some(({ path }) => ahead.includes(path));
  expect(await hasAskedAhead()).toBe(false);
  for (let x = -110; x < -30; x += 4) {
    flyTo(x);
    await world.frame(0.05);
    await pause(30);
  }
  expect(await hasAskedAhead()).toBe(true);

  await rest(world);
  await host.setRules({ bytesPerSecond: 2000 });
  await host.forgetRequests();
  aim(world, [100, 60, 100], [100, 0, 99]);
  await world.stage.stepUntil(() => streaming(world).loading > 0);
  await pause(100);
  const slow = (await host.requests()).length;
  await host.setRules({});
  flyTo(-34);
  await world.settle();
  expect(slow).toBeGreaterThan(0);
  expect((await host.requests()).slice(0, slow).filter(({ endedAtMs }) => endedAtMs > 0)).toEqual([]);
});

test('a missing tile is asked for once, a busy server again, errors name the URL, and parents cover', async () => {
  const host = await Host.open('town');
  const root = await host.readTree();
  const [missing, busy, page, damaged] = [
    [-70, -70],
    [-30, -70],
    [-70, -20],
    [-30, -20],
  ].map(([x, z]) => leafAt(root, x, z));
  const lasting = (region: TileRegion, reply: 404 | 'html' | 'garbage', count: number) =>
    region.levels.slice(0, count).map(({ mesh }) => [mesh, { replies: [reply], isLasting: true }]);
  const faults = [
    ...lasting(page, 'html', 1),
    ...lasting(damaged, 'garbage', 1),
    [busy.levels[0].mesh, { replies: [503, 429, 'drop'] }],
  ];
  await host.setRules({ faults: Object.fromEntries([...faults, ...lasting(missing, 404, 1)]) });
  const world = await openTown(OVERHEAD, { pixelError: 0.5 }, { width: 320 });
  await world.show(<Town src={host.src} />);
  await rest(world);
  expect(countHoles(world)).toBe(0);
  const requestsOf = async ({ levels }: TileRegion) =>
    (await host.requests()).filter(({ path }) => path === levels[0].mesh);
  for (const region of [missing, page, damaged]) expect(await requestsOf(region)).toHaveLength(1);
  const starts = (await requestsOf(busy)).map(({ startedAtMs }) => startedAtMs);
  expect(starts).toHaveLength(4);
  expect(starts[3] - starts[2]).toBeGreaterThanOrEqual(800);
  expect(world.errors.toSorted()).toEqual(
    expect.arrayContaining([
      expect.stringContaining(`${host.origin}${missing.levels[0].mesh} was answered with HTTP 404`),
      expect.stringContaining(`${page.levels[0].mesh} is an HTML page`),
      expect.stringContaining(`${damaged.levels[0].mesh} could not be read`),
    ]),
  );
  expect([world.errors.length, streaming(world).failed]).toEqual([3, 3]);

  await world.show(null);
  await host.forgetRequests();
  await host.setRules({ faults: Object.fromEntries(lasting(missing, 404, Infinity)) });
  await world.show(<Town src={host.src} />);
  expect(countHoles(world)).toBe(0);
  const parent = root.children.find((child) => holds(child, -70, -70))!;
  expect((await host.requests()).map(({ path }) => path)).toContain(parent.levels[0].mesh);
});

test('with one request in ten failing, it settles to the same picture', async () => {
  const [steady, faulty] = [await Host.open('town'), await Host.open('town', { failEvery: 10 })];
  const world = await openTown(STREET, {}, { width: 480 });
  await world.show(<Town src={steady.src} />);
  const expected = world.stage.pixels();
  await world.stage.save('tileset-street');
  await world.show(<Town src={faulty.src} />);
  expect((await faulty.requests()).length).toBeGreaterThan(10);
  expect(world.stage.pixels().data).toEqual(expected.data);
  expect(world.errors).toEqual([]);
});

test("the query and the world's fetch reach the tileset's own origin only, and rotating tokens recover", async () => {
  const [host, other] = [await Host.open('yard'), await Host.open('yard')];
  const json = await (await fetch(host.src)).text();
  const { parts } = JSON.parse(json).asset.extras.r3fLod as { parts: { uri: string } };
  const bodies = { '/out/site': json.replace(parts.uri, `${other.origin}/out/${parts.uri}`) };
  const accept = (token: string) =>
    host.setRules({ bodies, credentials: { query: 'sig=a%2Fb~c', authorization: token } });
  let token = 'first';
  const fetchWithToken = async (url: string, init: RequestInit): Promise<Response> => {
    const response = await fetch(url, { ...init, headers: { Authorization: token } });
    if (response.status === 403) token = 'second';
    return response;
  };
  await host.forgetRequests();
  await accept('first');
  const world = await openTown([
    [0, 0, 30],
    [0, 0, 0],
  ]);
  const show = (pixelError: number) =>
    world.show(<Town src={`${host.origin}/out/site?sig=a%2Fb~c`} pixelError={pixelError} />, { fetch: fetchWithToken });
  await show(50);
  await accept('second');
  await show(0);

  const requests = await host.requests();
  expect(world.errors).toEqual([]);
  expect(requests.some(({ status }) => status === 403)).toBe(true);
  expect(requests.some(({ path, status }) => /\.(png|jpg)$/.test(path) && status === 200)).toBe(true);
  expect(await other.requests()).toMatchObject([{ query: '', status: 200 }]);
  expect((await other.requests())[0].authorization).toBeUndefined();
});

test('a tileset that is too new, foreign, too deep or in a cycle is refused with its URL and the reason', async () => {
  const host = await Host.open('town');
  const json = await (await fetch(host.src)).json();
  const region = { ...json.root.extras.region, levels: [] };
  const withRoot = (root: object): string => JSON.stringify({ ...json, root });
  const bodies = {
    '/new': JSON.stringify({ ...json, asset: { extras: { r3fLod: { version: 99 } } } }),
    '/foreign': JSON.stringify({ ...json, asset: { version: '1.1' } }),
    '/deep': withRoot(
      Array.from({ length: 600 }).reduce<object>((child) => ({ extras: { region }, children: [child] }), {}),
    ),
    '/damaged': withRoot({ extras: { region: { ...region, bounds: null } } }),
    '/cycle': withRoot({ extras: { region: { ...region, index: 'loop' } } }),
    '/loop': withRoot({ extras: { region: { ...region, index: 'cycle' } } }),
  };
  await host.setRules({ bodies });
  const world = await openTown(OVERHEAD);
  for (const [path, message] of [
    ['/new', /\/new .*format version 99.*Update r3f-lod/],
    ['/foreign', /\/foreign .*<LODTiles>/],
    ['/deep', /\/deep .*nested more than/],
    ['/damaged', /\/damaged .*damaged/],
    ['/cycle', /\/cycle .*holds itself/],
  ] as const) {
    await world.show(<Town src={host.origin + path} />);
    expect(world.errors.splice(0)).toEqual([expect.stringMatching(message)]);
  }
});

test('tiles are decoded on the page when no worker can start', async () => {
  const host = await Host.open('town');
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const world = await openTown(OVERHEAD);
  await world.show(<Town src={host.src} />, { createWorker: () => new Worker('/no-such-worker.js') });
  expect(world.errors).toEqual([]);
  expect(countHoles(world)).toBe(0);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('no worker could start'));
  warn.mockRestore();
});

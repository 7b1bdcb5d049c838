import { ScreenLOD } from 'r3f-lod';
import { LODTiles } from 'r3f-lod/tiles';
import { expect, test } from 'vitest';
import { paint, SmallGltf } from '../../support/small-gltf';
import { Lights } from '../components/subjects';
import { isGreen, isRed, openWorld, PLAN_VIEW, type WorldStage } from '../components/world-stage';
import { TRIANGLE, triangleFiles, triangleGltf } from './files';
import { Host } from './host';

const CREDENTIALS = { query: 'sig=1', authorization: 'token' };
const NOTHING = { query: '' };

async function openHost(imageUri = 'red.png'): Promise<Host> {
  const png = (await triangleFiles())['/site/maps/red.png'] as Blob;
  return (await Host.open(null)).write({
    'a.gltf': JSON.stringify(triangleGltf({ images: [{ uri: imageUri }] })),
    'shape.bin': new Uint8Array(TRIANGLE.buffer),
    'red.png': new Uint8Array(await png.arrayBuffer()),
  });
}

async function expectDrawn({ origin }: Host, headers: HeadersInit): Promise<void> {
  const world = await openWorld(PLAN_VIEW);
  await world.show(<ScreenLOD src={`${origin}/a.gltf?sig=1`} />, {
    fetch: (url, init) => fetch(url, { ...init, headers }),
  });
  expect(world.errors).toEqual([]);
  expect(isRed(...world.stage.colorAt())).toBe(true);
}

async function listSent(host: Host): Promise<Record<string, object>> {
  const requests = await host.requests();
  return Object.fromEntries(
    requests.map(({ path, query, authorization, apiKey }) => [path, { query, authorization, apiKey }]),
  );
}

test("a glTF's own files get the token and the query, and those elsewhere get neither", async () => {
  const other = await openHost();
  const home = await openHost(`${other.origin}/red.png`);
  await expectDrawn(home, { Authorization: 'token' });
  expect(await listSent(home)).toEqual({ '/a.gltf': CREDENTIALS, '/shape.bin': CREDENTIALS });
  expect(await listSent(other)).toEqual({ '/red.png': NOTHING });
});

test.each([
  ['/red.png', { '/red.png': NOTHING }],
  ['/a.gltf', { '/a.gltf': NOTHING, '/shape.bin': NOTHING, '/red.png': NOTHING }],
])('no header follows %s when it is redirected to another origin', async (path, expected) => {
  const [home, other] = [await openHost(), await openHost()];
  await home.setRules({ redirects: { [path]: other.origin + path } });
  await expectDrawn(home, { Authorization: 'token', 'X-Api-Key': 'key' });
  expect(await listSent(other)).toEqual(expected);
  expect(await other.requests()).toHaveLength(Object.keys(expected).length);
});

test('a redirect that takes the token to get is followed, without the token', async () => {
  const [home, other] = [await openHost(), await openHost()];
  await home.setRules({ credentials: CREDENTIALS, redirects: { '/red.png': `${other.origin}/red.png` } });
  await expectDrawn(home, { Authorization: 'token' });
  expect(await listSent(other)).toEqual({ '/red.png': NOTHING });
});

test('a redirect within the origin keeps the headers', async () => {
  const home = await openHost('old.png');
  await home.setRules({ redirects: { '/old.png': '/red.png' } });
  await expectDrawn(home, { 'X-Api-Key': 'key' });
  expect((await listSent(home))['/red.png']).toEqual({ query: '', apiKey: 'key' });
});

async function deploy(host: Host, color: number[]): Promise<void> {
  const gltf = new SmallGltf();
  const nodes = [0, 1].map((at) => ({
    mesh: gltf.addSquares(paint(...color), { z: at }),
    translation: [1000 * at, 0, 0],
  }));
  await host.write(Object.fromEntries(nodes.map((node, at) => [`${at}.gltf`, gltf.finish([node])])));
  await host.build('.', '--ratios', '0.5');
}

const COMPONENTS = [
  ['<ScreenLOD>', ScreenLOD],
  ['<LODTiles>', LODTiles],
] as const;

function showSite(world: WorldStage, Component: (typeof COMPONENTS)[number][1], { src }: Host): Promise<void> {
  return world.show(
    <>
      <Lights />
      <Component src={src} />
    </>,
  );
}

test.each(COMPONENTS)(
  '%s shows a returning visitor the new build, whatever the cache holds',
  async (_name, Component) => {
    const host = await Host.open(null, { isCacheable: true });
    for (const [color, matches] of [
      [[1, 0, 0], isRed],
      [[0, 1, 0], isGreen],
    ] as const) {
      await deploy(host, [...color]);
      const world = await openWorld(PLAN_VIEW);
      await showSite(world, Component, host);
      expect([matches(...world.stage.colorAt()), world.errors]).toEqual([true, []]);
    }
  },
);

test.each(COMPONENTS)('%s goes over to a new build when a tile of the old one has gone', async (_name, Component) => {
  const host = await Host.open(null);
  const world = await openWorld(PLAN_VIEW);
  await deploy(host, [1, 0, 0]);
  await showSite(world, Component, host);
  await deploy(host, [0, 1, 0]);
  world.stage.camera.position.x = 1000;
  await world.stage.waitUntil(() => (world.stage.step(), isGreen(...world.stage.colorAt())));
  world.stage.camera.position.x = 0;
  await world.frame();
  await world.settle();
  expect([isGreen(...world.stage.colorAt()), world.errors]).toEqual([true, []]);
});

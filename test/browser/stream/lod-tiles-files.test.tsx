import { CesiumIonAuthPlugin } from '3d-tiles-renderer/core/plugins';
import { LODTiles } from 'r3f-lod/tiles';
import { beforeEach, expect, test, vi } from 'vitest';
import { isRed, openWorld, PLAN_VIEW, type WorldStage } from '../components/world-stage';
import { serve, toGlb, TRIANGLE, triangleFiles, triangleGltf, type Files } from './files';
import dracoUrl from './fixtures/ball-draco.glb?url';
import { Host } from './host';

const ROOT = { boundingVolume: { box: [0, 0, 0, 5, 0, 0, 0, 5, 0, 0, 0, 5] }, geometricError: 100, refine: 'ADD' };
/** The triangle of the test files, in the plan view. */
const TRIANGLE_PIXELS = 128;

// The library warns of every 1.1 tileset, and logs what it also reports.
beforeEach(() => {
  const spies = (['warn', 'error'] as const).map((name) => vi.spyOn(console, name).mockImplementation(() => {}));
  return () => spies.forEach((spy) => spy.mockRestore());
});

const padded = (text: string): string => text.padEnd(8 * Math.ceil(text.length / 8));

/** A header that ends with `words`, then the body. */
function toTile(magic: string, words: number[], ...parts: BlobPart[]): Blob {
  const body = new Blob(parts);
  return new Blob([magic, new Uint32Array([1, 12 + 4 * words.length + body.size, ...words]), body]);
}

/** Two copies of a glTF in another file. */
function toInstanced(uri: string): Blob {
  const table = padded(JSON.stringify({ INSTANCES_LENGTH: 2, POSITION: { byteOffset: 0 } }));
  const positions = new Float32Array([-2, 0, 0, 2, 0, 0]);
  return toTile('i3dm', [table.length, positions.byteLength, 0, 0, 0], table, positions, padded(uri));
}

/** Only the world's `fetch` has the files, and only for requests with the tileset's query. */
async function showTiles(root: object, files: Files): Promise<WorldStage> {
  const world = await openWorld(PLAN_VIEW);
  const tileset = JSON.stringify({ asset: { version: '1.1' }, geometricError: 100, root: { ...ROOT, ...root } });
  const served = serve({ '/tiles/tileset.json': tileset, ...(await triangleFiles()), ...files });
  const fetch = async (url: string, init: RequestInit): Promise<Response> =>
    url.endsWith('?key=1') ? served(url, init) : new Response(null, { status: 404 });
  await world.show(<LODTiles src="/tiles/tileset.json?key=1" />, { fetch });
  return world;
}

test.each([
  ['an i3dm', toInstanced('../site/model')],
  ['an i3dm, as a GLB', toInstanced('../site/model.glb')],
  ['an i3dm in a composite', toTile('cmpt', [1], toInstanced('../site/model'))],
])("the glTF of %s gets the query and the world's fetch, and so do its own files", async (_name, tile) => {
  const glb = await toGlb(triangleGltf({ buffers: [{ byteLength: TRIANGLE.byteLength }] }), TRIANGLE);
  const world = await showTiles({ content: { uri: 'tile' } }, { '/tiles/tile': tile, '/site/model.glb': glb });
  expect(world.errors).toEqual([]);
  expect(world.stage.countPixels(isRed)).toBe(2 * TRIANGLE_PIXELS);
});

test('a missing glTF of an i3dm is reported by its URL', async () => {
  const world = await showTiles({ content: { uri: 'tile' } }, { '/tiles/tile': toInstanced('none.glb') });
  expect(world.errors).toEqual([expect.stringContaining('/tiles/none.glb was answered with HTTP 404')]);
});

test("a subtree's external buffer gets the query and the world's fetch", async () => {
  const json = padded(
    JSON.stringify({
      buffers: [{ byteLength: 8 }, { uri: 'bits.bin', byteLength: 16 }, { uri: 'unused.bin', byteLength: 8 }],
      bufferViews: [
        { buffer: 0, byteOffset: 0, byteLength: 1 },
        { buffer: 1, byteOffset: 8, byteLength: 1 },
      ],
      tileAvailability: { bitstream: 0 },
      contentAvailability: [{ bitstream: 1 }],
      childSubtreeAvailability: { constant: 0 },
    }),
  );
  // The root and its four children exist, and only the second child has content.
  const subtree = new Blob(['subt', new Uint32Array([1, json.length, 0, 8, 0]), json, new Uint32Array([0b11111, 0])]);
  const implicitTiling = {
    subdivisionScheme: 'QUADTREE',
    subtreeLevels: 2,
    availableLevels: 2,
    subtrees: { uri: 'trees/{level}.{x}.{y}.subtree' },
  };
  const world = await showTiles(
    { content: { uri: '../site/{level}.{x}.{y}.gltf' }, implicitTiling },
    {
      '/tiles/trees/0.0.0.subtree': subtree,
      '/tiles/trees/bits.bin': new Uint32Array([0, 0, 0b00100, 0]),
      '/site/1.1.0.gltf': JSON.stringify(triangleGltf()),
    },
  );
  expect(world.errors).toEqual([]);
  expect(world.stage.countPixels(isRed)).toBe(TRIANGLE_PIXELS);
});

test('tiles that a plugin fetches get the decoders and the retries', async () => {
  const host = await Host.open(null, { faults: { '/ball.glb': { replies: [503] } } });
  await host.write({
    endpoint: JSON.stringify({ type: '3DTILES', url: `${host.origin}/tileset.json`, accessToken: 'short-lived' }),
    'tileset.json': JSON.stringify({
      asset: { version: '1.1' },
      geometricError: 100,
      root: { ...ROOT, content: { uri: 'ball.glb' } },
    }),
    'ball.glb': new Uint8Array(await (await fetch(dracoUrl)).arrayBuffer()),
  });
  const world = await openWorld(PLAN_VIEW);
  const plugin = new CesiumIonAuthPlugin({ apiToken: 'own' });
  await world.show(<LODTiles src={`${host.origin}/endpoint`} extendTiles={(tiles) => tiles.registerPlugin(plugin)} />);
  expect([world.errors, world.stage.drawn.triangles]).toEqual([[], 80]);
  expect((await host.requests()).filter(({ path }) => path === '/ball.glb')).toMatchObject(
    [503, 200].map((status) => ({ status, authorization: 'Bearer short-lived' })),
  );
});

import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { build as bundle } from 'vite';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { openGlb } from '../../../src/formats/glb';
import { SmallGltf } from '../../support/small-gltf';
import { makeFolder, makeRamp } from './files';
import { buildAndOpen, startCommand } from './output';

const png = await makeRamp(4);

function writeGltf(...uris: string[]): string {
  const gltf = new SmallGltf();
  const nodes = uris.map(() => ({
    mesh: gltf.addSquares({ pbrMetallicRoughness: { baseColorTexture: gltf.addTexture(png) } }),
  }));
  return gltf.finish(nodes, { images: uris.map((uri) => ({ uri })) });
}

/** Starts the viewer. `get` resolves with a body or a status. */
async function view(...args: string[]) {
  const { child, printed } = startCommand('view', ...args);
  onTestFinished(() => void child.kill());
  const { hostname, port, searchParams } = new URL(/http\S+/.exec(await printed('\n'))![0]);
  const get = (path: string, host = `localhost:${port}`) =>
    new Promise<any>((done) => {
      request({ host: hostname, port, path, headers: { host } }, async (response) =>
        done(response.statusCode === 200 ? Buffer.concat(await response.toArray()) : response.statusCode),
      ).end();
    });
  return { hostname, get, model: await get(`/model/${searchParams.get('file')}`) };
}

beforeAll(async () => void (existsSync('dist/viewer') || (await bundle({ root: 'viewer', logLevel: 'error' }))));

it('serves a glTF with the files that it refers to, wherever they lie, and nothing else, on loopback', async () => {
  const folder = makeFolder({
    'models/楼 #1?.gltf': writeGltf('a%26b.png', '../textures/t.png'),
    'models/a&b.png': png,
    'textures/t.png': png,
    'models/notes.txt': 'x',
    'models/.env': 'x',
  });
  const { hostname, get, model } = await view(join(folder, 'models/楼 #1?.gltf'));
  const { images } = openGlb<any>(model).json;
  expect([hostname, await get(`/model/${images[0].uri}`), await get(`/model/${images[1].uri}`)]).toEqual([
    '127.0.0.1',
    png,
    png,
  ]);
  expect(String(await get('/?file=a'))).toContain('<html');
  for (const path of ['notes.txt', '.env', '../textures/t.png', '%2e%2e/textures/t.png'])
    expect(await get(`/model/${path}`)).toBe(404);
  expect(await get('/', 'site.example')).toBe(403);
});

it('serves a tileset without the models beside it', async () => {
  const folder = makeFolder({ 'tiles/a.gltf': writeGltf('t.png'), 'tiles/t.png': png });
  await buildAndOpen(folder, { output: folder });
  const { get, model } = await view(folder);
  expect((await get(`/model/${JSON.parse(model).root.content.uri}`)).length).toBeGreaterThan(0);
  expect(await get('/model/tiles/a.gltf')).toBe(404);
});

it('takes the options of build, and the one that its message advises', async () => {
  const path = join(makeFolder({ 'a.gltf': writeGltf('gone.png') }), 'a.gltf');
  expect((await startCommand('view', path).ended).stderr).toMatch(
    /a\.gltf: texture "gone.png" .*--allow-missing-textures/,
  );
  const { model } = await view(path, '--allow-missing-textures', '--up', 'z', '--threads', '0');
  expect(JSON.parse(model).root.extras.region.bounds).toEqual([-1, 0, -1, 1, 0, 1]);
});

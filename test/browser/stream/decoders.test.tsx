import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { ModelLoader } from '../../../src/sources/files/model-loader';
import { describeRealModels } from '../../support/real-models';
import { createStage } from '../../support/stage';
import { serve, triangleFiles, type Files } from './files';
import dracoUrl from './fixtures/ball-draco.glb?url';
import meshoptUrl from './fixtures/ball-meshopt.glb?url';
import ktx2Url from './fixtures/red.ktx2?url';

const BALL_TRIANGLES = 80;
const { signal } = new AbortController();
const read = async (url: string) => (await fetch(url)).arrayBuffer();
const COMPRESSED: Record<string, () => Promise<Files>> = {
  Draco: async () => ({ '/site/model': await read(dracoUrl) }),
  meshopt: async () => ({ '/site/model': await read(meshoptUrl) }),
  KTX2: async () => ({
    ...(await triangleFiles({
      extensionsUsed: ['KHR_materials_unlit', 'KHR_texture_basisu'],
      textures: [{ extensions: { KHR_texture_basisu: { source: 0 } } }],
      images: [{ uri: 'red.ktx2' }],
    })),
    '/site/red.ktx2': await read(ktx2Url),
  }),
};

afterEach(() => void vi.unstubAllGlobals());

async function open(files?: Files) {
  const stage = await createStage({ width: 64, height: 64 });
  const loader = new ModelLoader(stage.renderer, { fetch: files && serve(files) });
  onTestFinished(() => loader.dispose());
  const draw = async (url = '/site/model') => {
    await stage.show(<primitive object={(await loader.load(url, signal)).scene} />);
    return stage.step();
  };
  return { stage, loader, draw };
}

function watchWorkers(): Set<Worker> {
  const alive = new Set<Worker>();
  class WatchedWorker extends Worker {
    constructor(url: string) {
      super(url);
      alive.add(this);
    }
    override terminate() {
      alive.delete(this);
      super.terminate();
    }
    override postMessage(message: object, transfer?: any) {
      // An empty message tells a meshopt worker to close itself.
      if (Object.keys(message).length === 0) alive.delete(this);
      super.postMessage(message, transfer);
    }
  }
  vi.stubGlobal('Worker', WatchedWorker);
  return alive;
}

test('a plain file starts no worker', async () => {
  const workers = watchWorkers();
  await (await open(await triangleFiles())).draw();
  expect(workers.size).toBe(0);
});

test.each(Object.keys(COMPRESSED))('%s is decoded by workers that end with the loader', async (kind) => {
  const workers = watchWorkers();
  const { stage, loader, draw } = await open(await COMPRESSED[kind]());
  expect((await draw()).triangles).toBe(kind === 'KTX2' ? 1 : BALL_TRIANGLES);
  if (kind === 'KTX2') expect(stage.colorAt()[0]).toBeGreaterThan(240);
  expect(workers.size).toBeGreaterThan(0);
  loader.dispose();
  loader.dispose();
  await expect.poll(() => workers.size).toBe(0);
  expect(
    performance
      .getEntriesByType('resource')
      .filter(({ name }) => /^http/.test(name) && !name.startsWith(location.origin)),
  ).toEqual([]);
});

test('a decoder that the page may not run is an error, not a wait', async () => {
  class RefusedWorker extends Worker {
    constructor() {
      super('data:text/javascript,throw new EvalError()');
    }
  }
  vi.stubGlobal('Worker', RefusedWorker);
  await expect((await open(await COMPRESSED.KTX2())).draw()).rejects.toThrow(/security policy.*worker-src blob:/);
});

test.each(['Draco', 'meshopt'])('damaged %s data is an error', async (kind) => {
  const files = await COMPRESSED[kind]();
  const bytes = new Uint8Array(files['/site/model'] as ArrayBuffer);
  const binaryStart = 28 + new DataView(bytes.buffer).getUint32(12, true);
  bytes.fill(7, binaryStart);
  await expect((await open(files)).draw()).rejects.toThrow(/\/site\/model could not be read \((?!\[object)/);
});

describeRealModels((files) => {
  test.each(files.filter((file) => /^(formats|animated)\/.*\.gl(b|tf)$/.test(file)))(
    '%s loads and draws',
    async (file) => {
      const { stage, draw } = await open();
      stage.camera.position.z = 500;
      expect((await draw(`/models/${file}`)).draws).toBeGreaterThan(0);
    },
  );
});

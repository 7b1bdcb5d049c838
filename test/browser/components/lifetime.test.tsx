import { DitherFade, Imposter, LODPart, ScreenLOD, type LODGroup } from 'r3f-lod';
import type { ReactNode } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cdp } from 'vitest/browser';
import { serve } from '../stream/files';
import { createArm } from './skinned';
import { Asset, createPlant, Cube, flatShader, Lights, toGlb } from './subjects';
import { openWorld, PLAN_VIEW, type WorldStage } from './world-stage';

const GL_OBJECTS = ['Buffer', 'Texture', 'VertexArray', 'Program', 'Framebuffer', 'Renderbuffer'] as const;

const isStockDepth = (program: { cacheKey: string; type?: string }): boolean =>
  program.type === 'MeshDepthMaterial' && !program.cacheKey.includes('caster');

/** Counts what is alive: GL objects, workers, and listeners on the window, the document, the canvas and the store. */
function takeCensus({ stage, store }: WorldStage): () => Record<string, number> {
  const alive: Record<string, Set<unknown>> = { workers: new Set(), subscribers: new Set() };
  const gl = stage.renderer.getContext() as unknown as Record<string, (object?: unknown) => unknown>;
  for (const kind of GL_OBJECTS) {
    const [create, destroy, objects] = [
      gl[`create${kind}`].bind(gl),
      gl[`delete${kind}`].bind(gl),
      (alive[kind] = new Set()),
    ];
    gl[`create${kind}`] = () => [...objects.add(create())].at(-1);
    gl[`delete${kind}`] = (object) => (objects.delete(object), destroy(object));
  }
  vi.stubGlobal(
    'Worker',
    class extends Worker {
      constructor(...args: ConstructorParameters<typeof Worker>) {
        super(...args);
        alive.workers.add(this);
      }
      override terminate(): void {
        super.terminate();
        alive.workers.delete(this);
      }
    },
  );
  const { subscribe } = store;
  store.subscribe = (listener) => {
    const unsubscribe = subscribe(listener);
    alive.subscribers.add(listener);
    return () => (alive.subscribers.delete(listener), unsubscribe());
  };
  // Not with spies, which would keep the listeners alive.
  let listeners = 0;
  for (const target of [window, document, stage.renderer.domElement] as EventTarget[]) {
    for (const [name, step] of [
      ['addEventListener', 1],
      ['removeEventListener', -1],
    ] as const) {
      const original = target[name];
      target[name] = (...args) => ((listeners += step), original.apply(target, args));
      onTestFinished(() => void (target[name] = original));
    }
  }
  onTestFinished(() => void vi.unstubAllGlobals());
  return () => ({
    ...Object.fromEntries(Object.entries(alive).map(([kind, objects]) => [kind, objects.size])),
    // three's own material for shadows keeps a program for each kind of mesh that it has ever met.
    Program: alive.Program.size - stage.renderer.info.programs!.filter(isStockDepth).length,
    listeners,
    frameCallbacks: stage.state.internal.subscribers.length,
  });
}

/** Bytes of objects and array buffers, after garbage collection. */
async function measureHeap(): Promise<number> {
  // Twice, as array buffers are swept after the collection that finds them dead.
  for (let twice = 0; twice < 2; twice++) await cdp().send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await cdp().send('Runtime.getHeapUsage');
  return usedSize + backingStorageSize;
}

test.each([
  ['the components', true],
  ['the world', false],
])(
  '200 rounds of mounting and unmounting %s, some in mid-build or mid-download, leave nothing behind',
  async (_name, keepsWorld) => {
    const world = await openWorld(
      { ...PLAN_VIEW, width: 32, height: 32, shadows: 'percentage' },
      { fadeDuration: 0.3 },
    );
    const { stage } = world;
    const census = takeCensus(world);
    const { plant, pump } = createPlant();
    const arm = createArm(6, 4);
    const shader = flatShader('1.0, 0.0, 0.0');
    const files = serve({ '/plant.glb': await toGlb(plant), '/slow.glb': () => new Promise(() => {}) });
    let aborted = 0;
    const fetch: typeof files = (url, init) => {
      if (url.endsWith('slow.glb')) init.signal!.addEventListener('abort', () => aborted++);
      return files(url, init);
    };
    const groups: WeakRef<LODGroup>[] = [];
    const ref = (group: LODGroup | null): void => void (group && groups.push(new WeakRef(group)));
    const models = (isSlow: boolean): ReactNode => (
      <DitherFade appear>
        <ScreenLOD
          ref={ref}
          src={isSlow ? '/slow.glb' : '/plant.glb'}
          scale={0.2}
          castShadow
          parts={{ pump: { color: 'red' } }}
        />
        <ScreenLOD ref={ref} object={plant} scale={0.2} pixelError={0} onClick={() => {}}>
          <LODPart id="tank" />
        </ScreenLOD>
        <ScreenLOD ref={ref} object={arm} scale={0.2} castShadow onClick={() => {}}>
          <LODPart id="arm" />
        </ScreenLOD>
        <Imposter object={plant} views={3} resolution={8} />
        <Asset
          ref={ref}
          instances={new Float32Array(16 * 1200).map((_zero, at) => ((at % 16) % 5 === 0 ? 1 : 0))}
          scale={0.1}
        />
        {[0, 1, 2, 3, 4].map((at) => (
          <ScreenLOD key={at} position-z={5}>
            <Cube size={0.1 + at / 50} />
          </ScreenLOD>
        ))}
        <ScreenLOD opacity={0.5}>
          <mesh geometry={pump.geometry} material={shader} dispose={null} />
        </ScreenLOD>
      </DitherFade>
    );
    const show = (children: ReactNode): Promise<void> =>
      stage.show(
        <>
          <Lights />
          <directionalLight castShadow shadow-mapSize={[16, 16]} />
          {(children || keepsWorld) && world.wrap(children, { fetch })}
        </>,
      );
    const round = async (at: number): Promise<void> => {
      // Compiling shaders is slow, so in most rounds the camera's layer holds nothing to draw.
      stage.camera.layers.set(at % 50 === 0 ? 0 : 1);
      await show(models(at % 2 === 1));
      stage.step();
      stage.pointer('click');
      if (at % 200 === 0) await world.settle();
      else if (at % 20 === 2) await new Promise((resolve) => setTimeout(resolve, 50));
      await show(null);
      stage.step();
    };
    const countAtRest = async (): Promise<Record<string, number>> => {
      await stage.stepUntil(() => census().workers === 0);
      return census();
    };

    // three keeps a few things of its own from the first time, such as those of the borrowed mesh and the shadow map.
    await round(0);
    const before = await countAtRest();
    stage.mode = 'dry';
    for (let at = 1; at <= 100; at++) await round(at);
    // The engine compiles code through the first rounds.
    const bytesHalfWay = await measureHeap();
    for (let at = 101; at <= 200; at++) await round(at);
    expect(await countAtRest()).toEqual(before);
    expect(aborted).toBe(100);
    // The instances of one round alone take over 100 kB.
    expect((await measureHeap()) - bytesHalfWay).toBeLessThan(1.5e6);
    // React and R3F hold on to some of the first round and the last.
    expect(groups.slice(4, -8).flatMap((group, at) => (group.deref() ? [at] : []))).toEqual([]);
    expect(world.errors).toEqual([]);
  },
);

import { useFrame } from '@react-three/fiber';
import { ScreenLOD, useLOD, type LODGroup } from 'r3f-lod';
import type { ReactNode } from 'react';
import { PlaneGeometry } from 'three';
import { Reflector } from 'three/examples/jsm/objects/Reflector.js';
import { expect, test, vi } from 'vitest';
import { createPlant, Cube, Lights } from '../components/subjects';
import { CLOSE_VIEW, openWorld, refTo, type WorldStage } from '../components/world-stage';
import { Host } from '../stream/host';
import { openTown, pause, rest, STREET, Town } from '../stream/town';

const BALL_TRIANGLES = 2 * 48 * 23;
const ball = (
  <ScreenLOD>
    <mesh>
      <sphereGeometry args={[0.5, 48, 24]} />
      <meshBasicMaterial />
    </mesh>
  </ScreenLOD>
);

/** Counts from now on. */
function countFlips({ store }: WorldStage): () => number {
  let flips = 0;
  store.subscribe((state, before) => (flips += Number(state.settled !== before.settled)));
  return () => flips;
}

async function expectRest({ stage, store }: WorldStage): Promise<void> {
  await store.getState().whenSettled();
  // R3F draws a frame or two more after the last call to `invalidate`.
  let frames = -1;
  await stage.waitUntil(() => frames === (frames = stage.frames));
  await expect
    .poll(async () => (frames = stage.frames) === (await pause(300), stage.frames), { timeout: 20_000 })
    .toBe(true);
  expect(store.getState().settled).toBe(true);
}

test('a new setting unsettles the world at once, and whenSettled waits for its picture', async () => {
  const world = await openWorld({ ...CLOSE_VIEW, frameloop: 'demand' }, { fadeDuration: 0.3 });
  await world.mount(ball);
  await world.store.getState().whenSettled();
  expect(world.stage.drawn.triangles).toBeLessThan(BALL_TRIANGLES / 4);
  world.store.getState().configure({ pixelError: 0 });
  expect(world.store.getState().settled).toBe(false);
  await world.store.getState().whenSettled();
  expect(world.stage.drawn.triangles).toBe(BALL_TRIANGLES);
});

test('whenSettled takes in a camera that has just been moved by ref', async () => {
  const world = await openWorld({ ...CLOSE_VIEW, frameloop: 'demand' }, { fadeDuration: 0.3 });
  await world.mount(ball);
  await world.store.getState().whenSettled();
  const { triangles } = world.stats;
  world.stage.camera.position.z = 0.7;
  await world.store.getState().whenSettled();
  expect(world.stats.triangles).toBeGreaterThan(triangles);
});

test('a style unsettles the world at once, and with nothing to do whenSettled needs no frame', async () => {
  const world = await openWorld();
  const ref = refTo<LODGroup>();
  await world.show(<ScreenLOD ref={ref} object={createPlant().plant} />);
  await world.store.getState().whenSettled();
  ref.current.setPart('pump', { visible: false });
  expect(world.store.getState().settled).toBe(false);
});

test('instances that move in every frame leave the world settled, and steadily so', async () => {
  const world = await openWorld();
  const ref = refTo<LODGroup>();
  function Mover(): ReactNode {
    return useFrame(() => ref.current.setInstance(0, { position: [Math.sin(world.stage.frames), 0, 0] }));
  }
  const onSettled = vi.fn();
  await world.show(
    <>
      <Mover />
      <ScreenLOD ref={ref} instances={[{ position: [0, 0, 0] }]}>
        <Cube />
      </ScreenLOD>
    </>,
    { onSettled },
  );
  const flips = countFlips(world);
  for (let frame = 0; frame < 20; frame++) await world.frame();
  expect([flips(), onSettled.mock.calls.length]).toEqual([0, 1]);
});

test('an app that renders again when the world settles comes to rest', async () => {
  const world = await openWorld({ ...CLOSE_VIEW, frameloop: 'demand' });
  const { plant } = createPlant();
  function App(): ReactNode {
    const settled = useLOD((state) => state.settled);
    return (
      <ScreenLOD
        object={plant}
        name={String(settled)}
        parts={{ pump: { color: 'red' } }}
        instances={[{ position: [0, 0, 0] }]}
      />
    );
  }
  await world.mount(<App />);
  await expectRest(world);
});

test('a mirror among a model’s children settles, and a demand loop then rests', async () => {
  const world = await openWorld({ ...CLOSE_VIEW, frameloop: 'demand', camera: { position: [0, 3, 8] } });
  const pond = new Reflector(new PlaneGeometry(8, 8), { textureWidth: 64, textureHeight: 64, multisample: 0 });
  await world.mount(
    <>
      <Lights />
      <ScreenLOD>
        <Cube position-y={1} />
        <primitive object={pond} rotation-x={-Math.PI / 2} />
      </ScreenLOD>
    </>,
  );
  await expectRest(world);
});

test.for([1, 3])(
  'a still view of a tileset stays settled within a budget of %d MB, however often the app renders',
  async (memoryMB) => {
    vi.spyOn(console, 'info').mockImplementation(() => {});
    const host = await Host.open('city');
    const world = await openTown(STREET, { hysteresis: 0.2, fadeDuration: 0.3, budget: { memoryMB } }, { width: 480 });
    await world.show(<Town src={host.src} />);
    await rest(world);
    await world.settle();
    const flips = countFlips(world);
    world.stage.mode = 'dry';
    for (let frame = 0; frame < 60; frame++) {
      await world.mount(<Town src={host.src} />);
      world.stage.step();
      await pause();
    }
    expect([flips(), world.store.getState().settled]).toEqual([0, true]);
  },
);

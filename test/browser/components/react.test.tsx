import { DitherFade, Imposter, LODWorld, ScreenLOD, useLOD, type LODInstance } from 'r3f-lod';
import { Profiler, StrictMode, Suspense, use, type ReactNode } from 'react';
import { Matrix4 } from 'three';
import { expect, test, vi } from 'vitest';
import { serve } from '../stream/files';
import { Asset, createPlant, Cube, later, LEVEL_ERRORS, levelMesh, Lights, toGlb } from './subjects';
import { expectSamePicture, isBlue, isGreen, isRed, openWorld, PLAN_VIEW, STANDARD_VIEW } from './world-stage';

function After({ promise, children }: { promise: Promise<unknown> | null; children?: ReactNode }): ReactNode {
  if (promise) use(promise);
  return children;
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

test('StrictMode changes neither the picture nor the count of objects', async () => {
  const world = await openWorld(PLAN_VIEW);
  const fetch = serve({ '/cube.glb': await toGlb(levelMesh(0)) });
  const onLoad = vi.fn();
  const scene = world.wrap(
    <DitherFade appear>
      <Asset position={[-3, 3, 0]} />
      <Asset instances={[{ position: [0, 3, 0] }, { position: [3, 3, 0] }]} />
      <ScreenLOD src="/cube.glb" position-x={-3} onLoad={onLoad} />
      <ScreenLOD object={levelMesh(2)} />
      <Imposter position-x={3} views={4} resolution={16}>
        <Cube />
      </Imposter>
    </DitherFade>,
    { fetch },
  );
  const results = [];
  // React runs effects twice only under a StrictMode that is already mounted.
  for (const [before, after] of [
    [null, scene],
    [<StrictMode />, <StrictMode>{scene}</StrictMode>],
  ]) {
    await world.stage.show(before);
    await world.stage.show(after);
    await world.settle();
    results.push({ picture: world.stage.pixels(), objects: world.stats.objects, ...world.stage.drawn });
  }
  expect(results[0].objects).toBe(6);
  expect(results[1]).toEqual(results[0]);
  expect(onLoad).toHaveBeenCalledTimes(2);
  expect(world.errors).toEqual([]);
});

test('a level that is suspended is stood in for by one that is ready', async () => {
  const world = await openWorld(STANDARD_VIEW);
  const { promise, resolve } = later();
  await world.show(
    <ScreenLOD geometricErrors={LEVEL_ERRORS} position-z={-5}>
      <Suspense>
        <After promise={promise}>
          <Cube level={0} />
        </After>
      </Suspense>
      <Cube level={1} />
      <Cube level={2} />
    </ScreenLOD>,
  );
  expect(world.level()).toBe(1);
  resolve();
  await world.stage.waitUntil(() => world.level() !== 1);
  expect(world.level()).toBe(0);
  expect(world.errors).toEqual([]);
});

test.each([false, true])('copies hide while a parent suspends, and return once (static: %s)', async (isStatic) => {
  const world = await openWorld(PLAN_VIEW);
  const scene = (promise: Promise<void> | null): ReactNode => (
    <Suspense>
      <After promise={promise} />
      <Asset static={isStatic} instances={[{ position: [-3, 0, 0] }, { position: [3, 0, 0] }]} />
      <group>
        <Asset static={isStatic} />
      </group>
    </Suspense>
  );
  await world.show(scene(null));
  const before = world.stage.drawn;
  const { promise, resolve } = later();
  await world.mount(scene(promise));
  expect(world.stage.step().triangles).toBe(0);
  resolve();
  await world.stage.waitUntil(() => world.stage.step().triangles > 0);
  expect(world.stage.drawn).toMatchObject({ triangles: before.triangles, draws: before.draws });
});

test('replacing components, as a hot reload does, leaves one loop and the same objects', async () => {
  const world = await openWorld(PLAN_VIEW, { fadeDuration: 0.4 });
  const results = [];
  for (let edit = 0; edit < 10; edit++) {
    const Edited = ({ level }: { level: number }): ReactNode => <Asset forceLevel={level} />;
    const scene = (level: number): ReactNode => <group key={edit >> 1}>{world.wrap(<Edited level={level} />)}</group>;
    await world.stage.show(scene(0));
    await world.settle();
    await world.stage.show(scene(1));
    let frames = 0;
    for (; world.stage.countPixels(isRed) > 0; frames++) await world.frame(0.1);
    await world.settle();
    const loops = world.stage.state.internal.subscribers.length;
    results.push({ frames, loops, objects: world.stats.objects, ...world.stage.renderer.info.memory });
  }
  expect(results[0]).toMatchObject({ loops: 1, objects: 1 });
  expect(results).toEqual(Array(10).fill(results[0]));
});

test('a demand loop reaches its final detail unaided, rests, and shows the steps of a fade after a rest', async () => {
  const world = await openWorld({ ...PLAN_VIEW, frameloop: 'demand' }, { fadeDuration: 0.3 });
  const { stage } = world;
  const fetch = serve({ '/plant.glb': await toGlb(createPlant().plant) });
  const scene = (level: number): ReactNode => (
    <>
      <ScreenLOD src="/plant.glb" scale={0.1} position-y={3} />
      <Asset forceLevel={level} />
    </>
  );
  await world.show(scene(0), { fetch });
  expect(world.stats.objects).toBe(2);
  expect(stage.drawn.triangles).toBeLessThan(world.stats.sourceTriangles / 2);
  await pause(100);
  const { frames } = stage;
  await pause(200);
  expect(stage.frames).toBe(frames);

  stage.state.clock.oldTime -= 10_000;
  const greens = new Set<number>();
  stage.scene.onAfterRender = () => greens.add(stage.countPixels(isGreen));
  await world.show(scene(1), { fetch });
  expect([...greens].filter((count) => count > 0 && count < 256).length).toBeGreaterThanOrEqual(2);
  expect(stage.countPixels(isGreen)).toBe(256);
});

test('one model serves two components and a plain mesh, and is left as it was', async () => {
  const world = await openWorld(PLAN_VIEW);
  const { plant, pump } = createPlant();
  const onDispose = vi.fn();
  for (const thing of [pump.geometry, pump.material]) thing.addEventListener('dispose', onDispose);
  plant.updateMatrixWorld();
  const before = JSON.stringify(plant);
  const scene = (rows: number[]): ReactNode => (
    <>
      <Lights />
      {rows.map((y) => (
        <ScreenLOD key={y} object={plant} position-y={y} color="red" opacity={y > 0 ? 0.9 : 1} castShadow />
      ))}
      <mesh geometry={pump.geometry} material={pump.material} dispose={null} />
    </>
  );
  const shownRows = (): boolean[] => [24, 48, 72].map((y) => world.stage.colorAt(48, y)[0] > 0);
  await world.show(scene([3, -3]));
  expect(shownRows()).toEqual([true, true, true]);
  await world.show(scene([3]));
  expect(shownRows()).toEqual([true, true, false]);
  await world.show(scene([3, -3]));
  expect(shownRows()).toEqual([true, true, true]);
  await world.plain(null);
  expect(onDispose).not.toHaveBeenCalled();
  expect(plant.parent).toBeNull();
  expect(JSON.stringify(plant)).toBe(before);
});

test('two canvases that share a model select for themselves, and one outlives the other', async () => {
  const [near, far] = [await openWorld(STANDARD_VIEW), await openWorld(STANDARD_VIEW)];
  const model = createPlant()
    .plant.clear()
    .add(...[0, 1, 2].map((level) => levelMesh(level)));
  await near.show(<ScreenLOD object={model} geometricErrors={LEVEL_ERRORS} position-z={-6} />);
  await far.show(<ScreenLOD object={model} geometricErrors={LEVEL_ERRORS} position-z={-501} />);
  expect([near.level(), far.level()]).toEqual([0, 2]);
  expect([near.stats.objectsByLevel, far.stats.objectsByLevel]).toEqual([[1], [0, 0, 1]]);
  const picture = await near.frame();
  await far.stage.dispose();
  expectSamePicture(await near.frame(), picture);
});

test('instances grow to any number, each in place in its first frame, and frames cause no render', async () => {
  const world = await openWorld({
    ...PLAN_VIEW,
    width: 256,
    height: 256,
    camera: { position: [128, 128, 9], rotation: [0, 0, 0] },
  });
  const onRender = vi.fn();
  const scene = (count: number): ReactNode => {
    const matrices = new Float32Array(count * 16);
    const matrix = new Matrix4();
    for (let at = 0; at < count; at++)
      matrix.setPosition((at % 256) + 0.5, (at >> 8) + 0.5, 0).toArray(matrices, at * 16);
    return (
      <Profiler id="dots" onRender={onRender}>
        <ScreenLOD instances={matrices}>
          <mesh>
            <planeGeometry />
            <meshBasicMaterial />
          </mesh>
        </ScreenLOD>
      </Profiler>
    );
  };
  await world.show(scene(0));
  for (const count of [1001, 50_000, 3]) {
    await world.mount(scene(count));
    await world.frame();
    expect(world.stage.countPixels()).toBe(count);
  }
  onRender.mockClear();
  world.stage.camera.position.x += 1;
  await world.settle();
  expect(onRender).not.toHaveBeenCalled();
});

test('instances may be matrices, numbers or records', async () => {
  const world = await openWorld(PLAN_VIEW);
  const records: LODInstance[] = [
    { position: [-3, 0, 0], rotation: [0, 0, 0.5] },
    { position: [2, 1, 0], scale: [1, -2, 1] },
  ];
  const matrices = [
    new Matrix4().makeRotationZ(0.5).setPosition(-3, 0, 0),
    new Matrix4().makeScale(1, -2, 1).setPosition(2, 1, 0),
  ];
  const expected = await world.plain(
    matrices.map((matrix, at) => <Cube key={at} matrix={matrix} matrixAutoUpdate={false} />),
  );
  for (const instances of [records, matrices, new Float64Array(matrices.flatMap((matrix) => matrix.elements))]) {
    await world.show(<Asset instances={instances} forceLevel={2} />);
    expectSamePicture(world.stage.pixels(), expected);
  }
  for (const y of [2, 4]) {
    matrices[0].setPosition(-3, y, 0);
    await world.show(<Asset instances={[...matrices]} forceLevel={2} />);
  }
  expect(isBlue(...world.stage.colorAt(24, 16))).toBe(true);
});

test('a prop is applied only when it changes, so a render does not undo configure', async () => {
  const world = await openWorld(STANDARD_VIEW);
  const seen: number[] = [];
  const Reader = (): null => (seen.push(useLOD((state) => state.pixelError)), null);
  const scene = (
    <>
      <Asset position-z={-31} />
      <Reader />
    </>
  );
  await world.show(scene, { pixelError: 4, budget: { triangles: 1000 } });
  expect(world.level()).toBe(2);
  world.store.getState().configure({ pixelError: 0.1, budget: { triangles: 2000 } });
  await world.mount(scene, { pixelError: 4, budget: { triangles: 1000 } });
  expect(world.level()).toBe(0);
  expect(world.store.getState().budget.triangles).toBe(2000);
  await world.mount(scene);
  expect(world.level()).toBe(1);
  expect(seen.slice(-3)).toEqual([4, 0.1, 1]);
});

test('a world needs no store of yours', async () => {
  const { stage } = await openWorld(STANDARD_VIEW);
  const onSettled = vi.fn();
  await stage.show(
    <LODWorld onSettled={onSettled}>
      <Asset position-z={-31} />
    </LODWorld>,
  );
  await stage.stepUntil(() => onSettled.mock.calls.length > 0);
  expect(stage.drawn.triangles).toBe(48);
});

test('onSettled fires once, after the last load and fade', async () => {
  const world = await openWorld(PLAN_VIEW, { fadeDuration: 0.3 });
  const file = later<Response>();
  const fetch = serve({ '/0.glb': () => file.promise, '/1.glb': await toGlb(levelMesh(1)) });
  const redAtSettling: number[] = [];
  const onSettled = (): number => redAtSettling.push(world.stage.countPixels(isRed));
  await world.mount(<ScreenLOD src={['/0.glb', '/1.glb']} distances={[0, 100]} />, { fetch, onSettled });
  await world.stage.waitUntil(() => world.level() === 1);
  file.resolve(new Response(await toGlb(levelMesh(0))));
  await world.stage.waitUntil(() => (world.stage.step(0.1), world.store.getState().settled));
  for (let frame = 0; frame < 5; frame++) await world.frame();
  expect(redAtSettling).toEqual([256]);
  expect(world.stats).toMatchObject({ triangles: 108, draws: 1, objectsDrawn: 1, fades: 0 });
});

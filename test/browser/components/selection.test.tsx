import { useFrame } from '@react-three/fiber';
import { ScreenLOD, type LODSwitch } from 'r3f-lod';
import { Group, OrthographicCamera } from 'three';
import { expect, test, vi } from 'vitest';
import { Asset, Cube, LEVEL_ERRORS } from './subjects';
import { openWorld, STANDARD_VIEW } from './world-stage';

test('each level starts where its error is one pixel', async () => {
  const world = await openWorld(STANDARD_VIEW);
  await world.show(<Asset />);
  expect([9.9, 10.1, 99, 101, 5].map((distance) => world.levelFrom(distance))).toEqual([0, 1, 1, 2, 0]);
});

test('a zoomed or narrow lens refines', async () => {
  const world = await openWorld(STANDARD_VIEW);
  const { camera } = world.stage;
  await world.show(<Asset position-z={-51} />);
  expect(world.level()).toBe(1);
  Object.assign(camera, { zoom: 10 }).updateProjectionMatrix();
  expect(world.level()).toBe(0);
  Object.assign(camera, { zoom: 1 }).updateProjectionMatrix();
  expect(world.level()).toBe(1);
  world.store.getState().setFov(11.4);
  expect(world.level()).toBe(0);
  expect(camera.fov).toBe(11.4);
});

test("a store that is used again leaves the next world's field of view alone", async () => {
  const world = await openWorld(STANDARD_VIEW);
  await world.show(<Asset />);
  await world.plain(null);
  Object.assign(world.stage.camera, { fov: 22 }).updateProjectionMatrix();
  await world.show(<Asset />);
  expect([world.stage.camera.fov, world.store.getState().fov]).toEqual([22, 22]);
});

test('an orthographic camera selects by the height it shows, from the frame after it is swapped in', async () => {
  const world = await openWorld(STANDARD_VIEW);
  await world.show(<Asset />);
  const camera = Object.assign(new OrthographicCamera(-2, 2, 50, -50, 0.1, 10_000), { manual: true });
  world.stage.state.set({ camera });
  expect([world.levelFrom(5), world.levelFrom(5000)]).toEqual([1, 1]);
  expect(world.store.getState().fov).toBeNull();
  Object.assign(camera, { zoom: 10 }).updateProjectionMatrix();
  expect(world.level()).toBe(0);
});

test("a parent's scale counts by its longest axis", async () => {
  const world = await openWorld(STANDARD_VIEW);
  const levelUnder = async (scale: [number, number, number], asset = <Asset />): Promise<number> => {
    await world.show(
      <group scale={scale} position-z={-60}>
        {asset}
      </group>,
    );
    return world.level();
  };
  expect(await levelUnder([1, 1, 1])).toBe(1);
  expect(await levelUnder([10, 10, 10])).toBe(0);
  expect(await levelUnder([1, 10, 1])).toBe(0);
  expect(await levelUnder([-10, 1, 1])).toBe(0);
  expect(await levelUnder([0.001, 0.001, 0.001], <Asset size={2000} geometricErrors={[0, 20, 200]} />)).toBe(1);
  expect(await levelUnder([0, 0, 0])).toBe(-1);
  expect(Object.values(world.stats)).not.toContain(NaN);
  expect(world.stats).toMatchObject({ triangles: 0, objectsDrawn: 0 });
  expect(await levelUnder([1, 1, 1])).toBe(1);
});

test('a rig that a later frame callback moves is followed in that frame', async () => {
  const world = await openWorld(STANDARD_VIEW);
  const rig = new Group().add(world.stage.camera);
  let pose = [0, 0, 501];
  const Mover = (): null => useFrame(() => rig.position.fromArray(pose));
  await world.stage.show(
    <>
      {world.wrap(<Asset />)}
      <primitive object={rig} />
      <Mover />
    </>,
  );
  await world.settle();
  expect(world.level()).toBe(2);
  pose = [0, 0, 6];
  expect(world.level()).toBe(0);
  pose = [0, 0, -6];
  expect(world.stage.step().triangles).toBe(0);
});

test('distance is to the bounds, not the pivot, and is 0 inside them', async () => {
  const world = await openWorld(STANDARD_VIEW);
  await world.show(
    <ScreenLOD geometricErrors={LEVEL_ERRORS} position-x={-5000}>
      {[0, 1, 2].map((level) => (
        <Cube key={level} level={level} position={[6000, -2, -1000]} scale={[1000, 1, 1000]} />
      ))}
    </ScreenLOD>,
  );
  expect(world.level()).toBe(0);
  world.stage.camera.position.set(1000, -2, -1000);
  expect(world.level()).toBe(0);
});

test('levels with different centres leave no gap between them', async () => {
  const world = await openWorld(STANDARD_VIEW);
  await world.show(
    <ScreenLOD geometricErrors={LEVEL_ERRORS}>
      {[0, 1, 2].map((level) => (
        <Cube key={level} level={level} position-z={-2 * level} />
      ))}
    </ScreenLOD>,
  );
  world.stage.mode = 'dry';
  const runs = [0];
  for (let cm = 100; cm <= 20_000; cm++) {
    const level = world.levelFrom(cm / 100);
    if (level !== runs.at(-1)) runs.push(level);
  }
  expect(runs).toEqual([0, 1, 2]);
});

test('turning on the spot changes no level', async () => {
  const world = await openWorld({ ...STANDARD_VIEW, width: 1000 });
  await world.show(<Asset position-z={-11.5} />);
  world.stage.mode = 'dry';
  const seen = new Set<number>();
  for (let degrees = 0; degrees < 360; degrees += 2) {
    world.stage.camera.rotation.y = (degrees * Math.PI) / 180;
    seen.add(world.stage.step().triangles);
  }
  expect([...seen]).toEqual([48, 0]);
});

test('the pixel ratio changes no level and starts no fade', async () => {
  const world = await openWorld(STANDARD_VIEW, { fadeDuration: 0.3 });
  const onSwitch = vi.fn();
  await world.show(<Asset position-z={-12} />, { onSwitch });
  for (const ratio of [2, 3, 1]) {
    world.stage.state.setDpr(ratio);
    expect([world.level(), world.level()]).toEqual([1, 1]);
    expect(world.stage.pixels().height).toBe(1000 * ratio);
  }
  await world.frame();
  expect(onSwitch).not.toHaveBeenCalled();
});

test.each([
  ['geometricErrors', { geometricErrors: LEVEL_ERRORS }, 10],
  ['distances', { distances: [0, 11, 101] }, 10],
  ['a tiny coverage', { coverage: [Math.sqrt(3) / 1001, Math.sqrt(3) / 9001, 0] }, 1000],
])('hysteresis holds a level while the camera wobbles at a threshold of %s', async (_name, thresholds, distance) => {
  const world = await openWorld(STANDARD_VIEW, { hysteresis: 0.1 });
  const onSwitch = vi.fn();
  world.stage.camera.position.z = 1 + distance * 1.01;
  await world.show(<Asset {...thresholds} />, { onSwitch });
  world.stage.mode = 'dry';
  for (let frame = 0; frame < 600; frame++) world.levelFrom(distance * (frame % 2 ? 1.01 : 0.99));
  await world.frame();
  expect(onSwitch).toHaveBeenCalledTimes(1);
  expect(world.levelFrom(distance * 15)).toBe(2);
});

test('distances are measured to the pivot, and coverage draws nothing below its last number', async () => {
  const world = await openWorld(STANDARD_VIEW);
  await world.show(<Asset distances={[0, 20, 40]} />);
  expect([18.9, 19.1, 38.9, 39.1].map((distance) => world.levelFrom(distance))).toEqual([0, 1, 1, 2]);
  await world.show(<Asset coverage={[20, 40, 80].map((distance) => Math.sqrt(3) / distance)} />);
  expect([18.9, 19.1, 39.1, 78.9].map((distance) => world.levelFrom(distance))).toEqual([0, 1, 2, 2]);
  world.levelFrom(79.1);
  expect(world.stage.drawn.triangles).toBe(0);
});

test("an object's own pixelError, hysteresis and forceLevel win over the world's", async () => {
  const world = await openWorld(STANDARD_VIEW);
  const levelWith = async (props: Parameters<typeof Asset>[0], distance: number): Promise<number> => {
    await world.mount(<Asset {...props} />);
    return world.levelFrom(distance);
  };
  await world.show(<Asset />);
  expect(await levelWith({ pixelError: 4 }, 30)).toBe(2);
  expect(await levelWith({ pixelError: 0 }, 500)).toBe(0);
  expect(await levelWith({ hysteresis: 0.5 }, 19)).toBe(0);
  expect(await levelWith({}, 19)).toBe(1);
  expect(await levelWith({ forceLevel: 'coarsest' }, 2)).toBe(2);
  expect(await levelWith({ forceLevel: 1 }, 2)).toBe(1);
  expect(await levelWith({ forceLevel: 'finest' }, 500)).toBe(0);
});

test('onSwitch tells the object, both levels, the reason, the distance and the error', async () => {
  const world = await openWorld(STANDARD_VIEW);
  const switches: LODSwitch[] = [];
  const onSwitch = (event: LODSwitch): number => switches.push(event);
  world.levelFrom(5);
  await world.show(<Asset name="pump" instances={[{ id: 'a', position: [0, 0, 0] }]} />, { onSwitch });
  world.levelFrom(20);
  world.levelFrom(5);
  await world.frame();
  expect(switches.map(({ object, ...event }) => ({ ...event, name: object.name }))).toEqual([
    {
      name: 'pump',
      instanceId: 'a',
      from: 0,
      to: 1,
      reason: 'coarsened',
      distance: expect.closeTo(20),
      pixelError: expect.closeTo(0.5),
    },
    { name: 'pump', instanceId: 'a', from: 1, to: 0, reason: 'refined', distance: expect.closeTo(5), pixelError: 0 },
  ]);
});

test('the triangle budget holds in every frame, comes to rest, and reports what cannot fit', async () => {
  const world = await openWorld(STANDARD_VIEW, {
    fadeDuration: 0.3,
    hysteresis: 0.2,
    occlusion: false,
    budget: { triangles: 500 },
  });
  const instances = Array.from({ length: 20 }, (_none, at) => ({ position: [0, 0, -5 - 3 * at] as const }));
  await world.show(<Asset instances={instances} />);
  expect(world.stats.effectivePixelError).toBeGreaterThan(1);
  world.stage.mode = 'dry';
  const counts = Array.from({ length: 200 }, (_none, frame) => {
    world.stage.camera.position.z = frame < 120 ? 30 * Math.sin(frame / 10) : 0;
    return world.stage.step().triangles;
  });
  expect(Math.max(...counts)).toBeLessThanOrEqual(500);
  expect(new Set(counts.slice(160)).size).toBe(1);

  world.store.getState().configure({ budget: { triangles: 200 } });
  await world.settle();
  expect(world.stats).toMatchObject({ triangles: 240, excessTriangles: 40 });
  world.store.getState().configure({ budget: { triangles: undefined } });
  await world.settle();
  expect(world.stats).toMatchObject({ effectivePixelError: 1, excessTriangles: 0 });
});

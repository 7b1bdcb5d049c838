import { Imposter, ScreenLOD, type LODEvent } from 'r3f-lod';
import type { ReactNode } from 'react';
import { DataTexture, Mesh, MeshBasicMaterial, Plane, SphereGeometry, Vector3 } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../stream/files';
import { createPlant, Cube, Lights, toGlb } from './subjects';
import { countLit, expectSamePicture, isBlue, isRed, openWorld, PLAN_VIEW } from './world-stage';

const SMALL = { views: 6, resolution: 48 };
const lit = (children: ReactNode): ReactNode => (
  <>
    <Lights />
    {children}
  </>
);

test('an impostor of children, an object or a file is two triangles that look like the model', async () => {
  const world = await openWorld(PLAN_VIEW);
  const { plant, pump } = createPlant();
  pump.material.color.set('red');
  const fetch = serve({ '/plant.glb': await toGlb(plant) });
  const expected = await world.plain(lit(<primitive object={plant.clone()} />));
  for (const props of [{ children: <primitive object={plant.clone()} /> }, { object: plant }, { src: '/plant.glb' }]) {
    await world.show(lit(<Imposter {...SMALL} {...props} />), { fetch });
    expect(world.stats.triangles).toBe(2);
    expectSamePicture(world.stage.pixels(), expected, 0.2);
  }
});

test('impostors take instances, with their colours and their events', async () => {
  const world = await openWorld(PLAN_VIEW);
  const hits: unknown[] = [];
  const onClick = ({ instanceId, part }: LODEvent<MouseEvent>): number => hits.push([instanceId, part?.id]);
  const instances = [
    { id: 'a', position: [0, 3, 0], color: 'red' },
    { id: 'b', position: [0, -3, 0], color: 'blue' },
  ] as const;
  await world.show(
    lit(
      <Imposter {...SMALL} instances={instances} onClick={onClick}>
        <primitive object={createPlant().plant} />
      </Imposter>,
    ),
  );
  expect(world.stats.triangles).toBe(4);
  expect([isRed(...world.stage.colorAt(48, 24)), isBlue(...world.stage.colorAt(48, 72))]).toEqual([true, true]);
  world.stage.pointer('click', 73, 71);
  expect(hits).toEqual([['b', 'tank']]);
});

test.each(['children', 'object', 'src'])('an impostor of %s serves as an authored level', async (way) => {
  const world = await openWorld(PLAN_VIEW);
  const { plant } = createPlant();
  const fetch = serve({ '/plant.glb': await toGlb(plant) });
  const model = { children: <primitive object={plant.clone()} />, object: plant, src: '/plant.glb' }[way];
  const at = (level: number): ReactNode =>
    lit(
      <ScreenLOD
        distances={[0, 100]}
        forceLevel={level}
        instances={[{ position: [0, 2, 0] }, { position: [0, -2, 0] }]}
      >
        <primitive object={plant} />
        <Imposter {...SMALL} {...{ [way]: model }} />
      </ScreenLOD>,
    );
  await world.show(at(0), { fetch });
  const expected = world.stage.pixels();
  await world.show(at(1), { fetch });
  expect(world.stats.triangles).toBe(4);
  expectSamePicture(world.stage.pixels(), expected, 0.2);
});

test('a map is a billboard that turns to the eye, alone or as a level', async () => {
  const world = await openWorld(PLAN_VIEW);
  const map = Object.assign(new DataTexture(new Uint8Array([255, 0, 0, 255, 0, 0, 0, 0]), 2, 1), { needsUpdate: true });
  const onClick = vi.fn();
  const level = (
    <ScreenLOD distances={[0, 1]} onClick={onClick}>
      <Cube />
      <Imposter map={map} scale={4} position-y={2} />
    </ScreenLOD>
  );
  for (const scene of [<Imposter map={map} scale={4} position-y={2} onClick={onClick} />, level]) {
    await world.show(scene);
    for (const position of [
      [0, 0, 50],
      [50, 0, 0],
    ]) {
      world.stage.camera.position.fromArray(position);
      world.stage.camera.lookAt(0, 0, 0);
      await world.frame();
      expect(world.stage.countPixels(isRed)).toBe(512);
      expect(isRed(...world.stage.colorAt(36, 20))).toBe(true);
      onClick.mockClear();
      world.stage.pointer('click', 36, 20);
      expect(onClick).toHaveBeenCalledOnce();
    }
  }
});

test('a changed material is right in the next frame and is baked again, but not again and again', async () => {
  const world = await openWorld(PLAN_VIEW);
  const messages = vi.spyOn(Worker.prototype, 'postMessage');
  onTestFinished(() => messages.mockRestore());
  const countBuilds = (): number => messages.mock.calls.filter(([message]) => message.path?.[0] === 'build').length;
  const { plant, pump, valve } = createPlant();
  valve.material.color.set('lime');
  await world.show(lit(<Imposter {...SMALL} object={plant} />));
  const pumpColor = () => world.stage.colorAt(24, 48);

  pump.material.color.set('red');
  await world.frame();
  expect(isRed(...pumpColor())).toBe(true);
  await world.settle();
  expect(isRed(...pumpColor())).toBe(true);
  expect(world.stats.triangles).toBeLessThanOrEqual(4);

  const before = countBuilds();
  for (let frame = 0; frame < 40; frame++) {
    pump.material.color.set(frame % 2 ? 'blue' : 'red');
    await world.frame();
    expect((frame % 2 ? isBlue : isRed)(...pumpColor())).toBe(true);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  expect(countBuilds() - before).toBeLessThanOrEqual(3);
  await world.stage.stepUntil(() => world.stage.drawn.triangles <= 6, 0.1);
  await world.frame();
  expect(isBlue(...pumpColor())).toBe(true);
});

test.each(['global', 'material'])('an impostor obeys %s clipping planes, also as they move', async (kind) => {
  const world = await openWorld(PLAN_VIEW);
  const { plant, ...balls } = createPlant();
  const plane = new Plane(new Vector3(0, -1, 0), 5);
  world.stage.renderer.localClippingEnabled = true;
  for (const holder of kind === 'global' ? [world.stage.renderer] : Object.values(balls).map((ball) => ball.material)) {
    holder.clippingPlanes = [plane];
  }
  await world.show(lit(<Imposter {...SMALL} object={plant} />));
  const whole = world.stage.countPixels();
  plane.constant = 0;
  expect(Math.abs(countLit(await world.frame()) / whole - 0.5)).toBeLessThan(0.08);
  expect(world.stage.drawn.triangles).toBe(2);
});

test('a crowd of impostors keeps the place and the colour of each, as it grows and shrinks', async () => {
  const world = await openWorld(PLAN_VIEW);
  const ball = new Mesh(new SphereGeometry(0.5), new MeshBasicMaterial());
  for (const count of [40, 100, 7]) {
    const instances = Array.from({ length: count }, (_none, at) => ({
      position: [(at % 10) - 4.5, Math.floor(at / 10) - 4.5, 0] as const,
      color: at % 3 === 0 ? 'red' : 'blue',
    }));
    await world.show(<Imposter {...SMALL} object={ball} instances={instances} />);
    expect(world.stage.drawn.triangles).toBe(2 * count);
    const shown = instances.map(({ position: [x, y] }) => world.stage.colorAt(48 + 8 * x, 48 - 8 * y));
    expect(shown.map((color) => (isRed(...color) ? 'red' : isBlue(...color) && 'blue'))).toEqual(
      instances.map(({ color }) => color),
    );
  }
});

import { ScreenLOD } from 'r3f-lod';
import { Mesh, MeshBasicMaterial, SphereGeometry } from 'three';
import { expect, test } from 'vitest';
import { countLit, openWorld, PLAN_VIEW } from './world-stage';

test('many components of one model are all there in the first frame, and get their levels', async () => {
  const world = await openWorld(PLAN_VIEW);
  const ball = new Mesh(new SphereGeometry(0.1, 8, 6), new MeshBasicMaterial());
  const balls = Array.from({ length: 1500 }, (_none, at) => (
    <ScreenLOD key={at} object={ball} position={[(at % 40) / 4 - 5, Math.floor(at / 40) / 4 - 5, 0]} />
  ));
  await world.mount(balls, { pixelError: 10 });
  expect(countLit(await world.frame())).toBe(1500 * 4);
  await world.settle();
  expect(world.stats.objectsDrawn).toBe(1500);
  expect(world.stats.objectsByLevel[0]).toBe(0);
});

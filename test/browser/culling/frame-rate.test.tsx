import { expect, test } from 'vitest';
import { Asset, LEVEL_TRIANGLES } from '../components/subjects';
import { openWorld, STANDARD_VIEW } from '../components/world-stage';

/** Sways the camera 6 m from the standard asset on a device whose frames take `secondsFor` their triangles. */
async function sway(secondsFor: (triangles: number) => number) {
  const world = await openWorld(STANDARD_VIEW, { budget: { fps: 60 } });
  await world.show(<Asset position-z={-7} />);
  const { stage } = world;
  stage.mode = 'dry';
  const triangles = Array.from({ length: 400 }, (_none, frame) => {
    stage.camera.position.x = frame % 2 ? 0.01 : -0.01;
    return stage.step(secondsFor(stage.drawn.triangles)).triangles;
  });
  return { world, lastTriangles: triangles.slice(-200) };
}

test('a slow device moves at the finest level that holds the frame rate, and rests at full detail', async () => {
  const { world, lastTriangles } = await sway((triangles) => Math.max(1, triangles / LEVEL_TRIANGLES[1]) / 60);
  expect(lastTriangles.filter((triangles) => triangles === LEVEL_TRIANGLES[1]).length).toBeGreaterThan(180);
  for (let frame = 0; frame < 40; frame++) world.stage.step();
  expect(world.level()).toBe(0);
});

test('a 30 Hz display keeps full detail', async () => {
  const { lastTriangles } = await sway(() => 1 / 30);
  expect(new Set(lastTriangles)).toEqual(new Set([LEVEL_TRIANGLES[0]]));
});

import { ScreenLOD } from 'r3f-lod';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { commands } from 'vitest/browser';
import { EveryWayIn, EveryWayInPlain } from './every-way-in';
import { Asset, levelMesh } from './subjects';
import { expectSamePicture, openWorld, PLAN_VIEW, STANDARD_VIEW } from './world-stage';

beforeAll(async () => {
  await commands.holdScripts(['scene/batching']);
  await commands.releaseScripts('fail');
});
afterAll(() => commands.forgetScripts());

test('without the script for batches, a world says so once, settles, and is drawn and picked as in plain three', async () => {
  const world = await openWorld(PLAN_VIEW);
  const onClick = vi.fn();
  await world.show(<EveryWayIn onClick={(event) => onClick(event.part?.id)} />);
  const picture = world.stage.pixels();
  world.stage.pointer('click');
  expect(onClick.mock.calls).toEqual([['valve']]);
  expect(world.errors).toEqual([expect.stringMatching(/drawn one by one at full detail, as a script failed to load/)]);
  expectSamePicture(picture, await world.plain(<EveryWayInPlain />));
});

test('all of many instances are drawn, whether they mount before the failure or after', async () => {
  const world = await openWorld(PLAN_VIEW);
  const instances = Array.from({ length: 400 }, (_none, at) => ({
    position: [(at % 20) / 4, Math.floor(at / 20) / 4, 0] as const,
  }));
  const early = <ScreenLOD key="early" object={levelMesh(2, 0.2)} instances={instances} />;
  await world.mount(early);
  await world.frame();
  await world.settle();
  expect(world.stage.drawn.triangles).toBe(400 * 12);
  await world.mount([early, <ScreenLOD key="late" object={levelMesh(2, 0.2)} instances={instances} position-x={-5} />]);
  expect(world.stage.step().triangles).toBe(800 * 12);
});

test('authored levels still switch', async () => {
  const world = await openWorld(STANDARD_VIEW);
  await world.show(<Asset />);
  expect([5, 50, 500].map((distance) => world.levelFrom(distance))).toEqual([0, 1, 2]);
});

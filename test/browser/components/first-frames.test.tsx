import { Imposter, LODPart, ScreenLOD, type LODGroup } from 'r3f-lod';
import { DataTexture, type Mesh } from 'three';
import { expect, test, vi } from 'vitest';
import { EveryWayIn, EveryWayInPlain } from './every-way-in';
import { createPlant, Lights } from './subjects';
import { expectSamePicture, isRed, openWorld, PLAN_VIEW, refTo } from './world-stage';

test('the picture, refs and events are right in every frame from the first', async () => {
  const world = await openWorld(PLAN_VIEW, { fadeDuration: 0.3 });
  const expected = await world.plain(<EveryWayInPlain />);
  const [ref, onClick] = [refTo<LODGroup>(), vi.fn()];
  await world.mount(<EveryWayIn ref={ref} onClick={(event) => onClick(event.part?.id)} />);
  for (let frame = 0; frame < 3; frame++) expectSamePicture(await world.frame(), expected);
  expect(ref.current.getPartBounds('tank').max.x).toBeCloseTo(4);
  world.stage.pointer('click');
  expect(onClick.mock.calls).toEqual([['valve']]);

  await world.stage.waitUntil(() => {
    world.stage.step(0.1);
    expectSamePicture(world.stage.pixels(), expected, 0.01);
    return world.store.getState().settled;
  });
  expect(world.stats.draws).toBeGreaterThan(0);
  expect(world.errors).toEqual([]);
});

test('a billboard shows and is picked before its shader has come, and turns to the eye once settled', async () => {
  const world = await openWorld(PLAN_VIEW);
  const map = Object.assign(new DataTexture(new Uint8Array([255, 0, 0, 255]), 1, 1), { needsUpdate: true });
  const onClick = vi.fn();
  await world.mount(<Imposter map={map} scale={4} rotation-y={Math.PI / 3} onClick={onClick} />);
  await world.frame();
  expect(world.stage.countPixels(isRed)).toBe(16 * 32);
  expect(world.store.getState().settled).toBe(false);
  world.stage.pointer('click', 48, 48);
  expect(onClick).toHaveBeenCalledOnce();
  await world.settle();
  expect(world.stage.countPixels(isRed)).toBe(32 * 32);
});

test('an LODPart is drawn in the first frame, and has its geometry once settled', async () => {
  const world = await openWorld(PLAN_VIEW, { pixelError: 0 });
  const part = refTo<Mesh>();
  await world.mount(
    <>
      <Lights />
      <ScreenLOD object={createPlant().plant}>
        <LODPart id="pump" ref={part} />
      </ScreenLOD>
    </>,
  );
  const first = await world.frame();
  await world.settle();
  expectSamePicture(first, world.stage.pixels());
  expect(part.current.geometry.attributes.position.count).toBeGreaterThan(0);
});

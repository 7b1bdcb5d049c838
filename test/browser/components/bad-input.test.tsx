import { createLODStore, DitherFade, Imposter, ScreenLOD, type LODGroup } from 'r3f-lod';
import type { ReactNode } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../stream/files';
import { Asset, createPlant, Cube, levelMesh, toGlb } from './subjects';
import { isBlue, isRed, openWorld, PLAN_VIEW, refTo } from './world-stage';

const fetch = serve({ '/page.glb': '<!doctype html><html></html>' });
const broken = Object.assign(levelMesh(1), { name: 'flange' });
broken.geometry.attributes.position.setX(0, NaN);
const wrong = <Value,>(value: unknown): Value => value as Value;

test.each<[string, ReactNode, RegExp]>([
  ['errors out of order', <Asset geometricErrors={[0, 2, 1]} />, /geometricErrors .*rising order/],
  ['coverage out of order', <Asset coverage={[0, 0.1, 0.2]} />, /coverage .*falling order/],
  ['thresholds that are no list', <Asset distances={wrong(5)} />, /distances must be/],
  ['too few thresholds', <Asset distances={[0, 10]} />, /distances has 2 numbers for 3 levels/],
  ['two kinds of threshold', <Asset distances={[0, 1, 2]} coverage={[2, 1, 0]} />, /both coverage and distances/],
  ['a src array without thresholds', <ScreenLOD src={['/a.glb', '/a.glb']} onLoad={() => {}} />, /src array needs/],
  ['a src that is no URL', <ScreenLOD src={wrong({ scene: 1 })} />, /src must be/],
  ['an object that is no Object3D', <ScreenLOD object={wrong({ scene: levelMesh(0) })} />, /object must be/],
  ['a missing file', <ScreenLOD src="/gone.glb" />, /gone\.glb.*404/],
  ['a page for a model', <ScreenLOD src="/page.glb" />, /page\.glb.*(HTML|page)/],
  ['NaN positions', <ScreenLOD object={broken} />, /"flange".*NaN/],
  ['a pixelError below 0', <Asset pixelError={-1} />, /pixelError must be/],
  ['a forceLevel that is no level', <Asset forceLevel={wrong('best')} />, /forceLevel must be/],
  ['an opacity above 1', <Asset opacity={2} />, /opacity must be/],
  [
    "a part's opacity above 1",
    <ScreenLOD object={createPlant().plant} parts={{ pump: { opacity: 2 } }} />,
    /opacity must be/,
  ],
  ['a typed array of the wrong length', <Asset instances={new Float32Array(17)} />, /instances has 17 numbers/],
  ['an instance with no position', <Asset instances={wrong([{ scale: 1 }])} />, /instances .*index 0/],
  ['an instance with an empty position', <Asset instances={wrong([{ position: undefined }])} />, /instances .*index 0/],
  ['a duration below 0', <DitherFade duration={-1} />, /duration must be/],
  [
    'an impostor with no views',
    <Imposter views={0}>
      <Cube />
    </Imposter>,
    /views .*must be/,
  ],
])('%s is reported once, and the rest keeps drawing', async (_name, element, message) => {
  const world = await openWorld(PLAN_VIEW);
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const scene = (): ReactNode => (
    <>
      <group position-y={3}>{element}</group>
      <Asset forceLevel={2} position-y={-3} />
    </>
  );
  await world.show(scene(), { fetch });
  await world.show(scene(), { fetch });
  expect(
    world.errors.filter((error) => message.test(error)),
    world.errors.join('\n'),
  ).toHaveLength(1);
  expect(isBlue(...world.stage.colorAt(48, 72))).toBe(true);
});

test('wrong thresholds leave the finest level drawn', async () => {
  const world = await openWorld(PLAN_VIEW);
  for (const distances of [
    [0, 2, 1],
    [0, 1],
  ]) {
    await world.show(<Asset distances={distances} />);
    expect(world.level()).toBe(0);
  }
});

test('a component outside a world, or a world on another renderer, throws with the cure', async () => {
  const { stage } = await openWorld();
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  for (const element of [<ScreenLOD />, <Imposter />, <DitherFade />]) {
    await expect(stage.show(element)).rejects.toThrow(/needs an <LODWorld> above it/);
  }
});

test('bad settings are refused, and the good ones stay', async () => {
  const world = await openWorld();
  expect(() => createLODStore({ hysteresis: 1 })).toThrow(/hysteresis must be/);
  expect(() => world.store.getState().configure(wrong({ pixelErorr: 1 }))).toThrow(/no setting named pixelErorr/);
  expect(() => world.store.getState().setFov(0)).toThrow(/setFov takes degrees/);
  await world.show(null, { pixelError: NaN, fadeDuration: 2 });
  expect(world.errors).toEqual([expect.stringMatching(/pixelError must be/)]);
  expect(world.store.getState()).toMatchObject({ pixelError: 1, fadeDuration: 2 });
});

test("a failure goes to the component's onError each time it is tried, and fallbackSrc is drawn", async () => {
  const world = await openWorld(PLAN_VIEW);
  const onError = vi.fn();
  const fetch = serve({ '/spare.glb': await toGlb(levelMesh(0)) });
  for (const src of ['/gone.glb', '/spare.glb', '/gone.glb']) {
    await world.show(<ScreenLOD src={src} fallbackSrc="/spare.glb" onError={onError} />, { fetch });
    expect(world.stage.countPixels(isRed)).toBe(256);
  }
  expect(onError.mock.calls).toEqual(
    Array(2).fill([expect.objectContaining({ message: expect.stringMatching(/gone\.glb/) })]),
  );
  expect(world.errors).toEqual([]);
});

test('setInstance names an id that it does not know', async () => {
  const world = await openWorld();
  const ref = refTo<LODGroup>();
  await world.show(<Asset ref={ref} instances={[{ id: 'a', position: [0, 0, 0] }]} />);
  expect(() => ref.current.setInstance('b', { scale: 2 })).toThrow(/no instance with the id "b"/);
});

test('a worker that cannot start is reported, and the source is drawn', async () => {
  const world = await openWorld(PLAN_VIEW);
  const createWorker = (): Worker => new Worker(URL.createObjectURL(new Blob([''])), { type: wrong('unknown') });
  await world.show(<ScreenLOD object={levelMesh(0)} />, { createWorker });
  expect(world.errors).toEqual([expect.stringMatching(/drawn at full detail/)]);
  expect(world.level()).toBe(0);
});

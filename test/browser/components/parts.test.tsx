import { Imposter, ScreenLOD, type LODGroup, type LODModelInfo, type ScreenLODProps } from 'r3f-lod';
import type { ReactNode } from 'react';
import { Box3, BoxGeometry, Group, Mesh, MeshBasicMaterial, Vector3 } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../stream/files';
import { createPlant, flatShader, Lights, toGlb } from './subjects';
import { expectSamePicture, isBlue, isGreen, isRed, openWorld, PLAN_VIEW, refTo } from './world-stage';

const lit = (children: ReactNode): ReactNode => (
  <>
    <Lights />
    {children}
  </>
);
const STATES = { pump: { color: 'red' }, valve: { opacity: 0.4 }, tank: { visible: false } };

test('a tint, a ghost and a hidden part hold at every level, in an impostor, and after a reload', async () => {
  const world = await openWorld(PLAN_VIEW);
  const fetch = serve({ '/plant.glb': await toGlb(createPlant().plant) });
  const styled = createPlant();
  styled.pump.material.color.set('red');
  Object.assign(styled.valve.material, { transparent: true, opacity: 0.4 });
  styled.tank.visible = false;
  const expected = await world.plain(lit(<primitive object={styled.plant} />));
  const at = (forceLevel: ScreenLODProps['forceLevel']): ReactNode => (
    <ScreenLOD src="/plant.glb" parts={STATES} forceLevel={forceLevel} />
  );
  for (const model of [
    at('finest'),
    at(1),
    at(2),
    at(undefined),
    <Imposter src="/plant.glb" parts={STATES} views={4} resolution={16} />,
    null,
    at(0),
  ]) {
    await world.show(lit(model), { fetch });
    if (model) expectSamePicture(world.stage.pixels(), expected, 0.2);
  }
  await world.show(lit(at('coarsest')), { fetch });
  const isGrey = (red: number, green: number): boolean => green > 0 && red === green;
  expect([world.stage.countPixels((_red, green) => green > 150), world.stage.colorAt(72, 48)[0]]).toEqual([0, 0]);
  expect(world.stage.countPixels(isRed) + world.stage.countPixels(isGrey)).toBeGreaterThan(0);
});

test.each(['object', 'children'])('the most specific style wins, for %s, batched or not', async (way) => {
  const world = await openWorld(PLAN_VIEW);
  const { plant, valve } = createPlant();
  valve.renderOrder = 1;
  const model = way === 'object' ? { object: plant } : { children: <primitive object={plant} /> };
  const colorsWith = async (props: ScreenLODProps): Promise<string[]> => {
    await world.mount(lit(<ScreenLOD {...model} {...props} />));
    await world.frame();
    return [24, 48, 72]
      .map((x) => world.stage.colorAt(x, 48))
      .map((rgb) => 'RGB'[[isRed, isGreen, isBlue].findIndex((is) => is(...rgb))] ?? (rgb[0] > 100 ? 'W' : '-'));
  };
  await world.show(lit(<ScreenLOD {...model} />));
  expect(await colorsWith({ color: 'blue' })).toEqual([...'BBB']);
  expect(await colorsWith({ color: 'blue', parts: { hall: { color: 'red' } } })).toEqual([...'RRB']);
  expect(await colorsWith({ parts: { hall: { color: 'red' }, pump: { color: 'lime' } } })).toEqual([...'GRW']);
  expect(await colorsWith({ parts: { hall: { visible: false }, pump: { visible: true } } })).toEqual([...'W-W']);
  expect(await colorsWith({ color: 'black', parts: { hall: { emissive: 'blue' } } })).toEqual([...'BB-']);
  expect(await colorsWith({ partKey: 'tag', parts: { 'T-2': { color: 'red' } } })).toEqual([...'WWR']);
  expect(await colorsWith({ parts: { pump: { color: 'red' } } })).toEqual([...'RWW']);
  expect(await colorsWith({})).toEqual([...'WWW']);
  expect(valve.material.color.getHex()).toBe(0xffffff);
});

test('setPart restyles many parts with no more draws, and outlasts a render', async () => {
  const world = await openWorld(PLAN_VIEW);
  const ref = refTo<LODGroup>();
  const tiles = new Group();
  for (let at = 0; at < 100; at++) {
    const tile = new Mesh(new BoxGeometry(1, 1, 1 + at / 100), new MeshBasicMaterial({ color: 'blue' }));
    tiles.add(
      Object.assign(tile, { name: `tile-${at}` })
        .translateX((at % 10) - 4.5)
        .translateY(Math.floor(at / 10) - 4.5),
    );
  }
  const scene = (): ReactNode => (
    <ScreenLOD ref={ref} object={tiles} pixelError={0} parts={{ 'tile-99': { visible: false } }} />
  );
  await world.show(scene());
  for (const [color, matches] of [
    ['red', isRed],
    ['lime', isGreen],
  ] as const) {
    for (let at = 0; at < 50; at++) ref.current.setPart(`tile-${at}`, { color });
    await world.frame();
    expect([world.stage.countPixels(matches), world.stage.drawn.draws]).toEqual([50 * 64, 1]);
  }
  ref.current.setPart('tile-0', null);
  await world.show(scene());
  expect([world.stage.countPixels(isGreen), world.stage.countPixels(isBlue)]).toEqual([49 * 64, 50 * 64]);

  tiles.children[1].translateZ(1);
  (tiles.children[2] as Mesh).material = flatShader('1.0, 0.0, 0.0');
  await world.frame();
  expect([world.stage.countPixels(isGreen), world.stage.countPixels(isRed)]).toEqual([48 * 64, 64]);
});

test('onLoad, getParts and getPartBounds describe a file, and setPart may come before it', async () => {
  const world = await openWorld(PLAN_VIEW);
  const { plant, pump } = createPlant();
  pump.name = 'pump 7.a';
  const fetch = serve({ '/plant.glb': await toGlb(plant.children) });
  const ref = refTo<LODGroup>();
  const onLoad = vi.fn<(model: LODModelInfo) => void>();
  await world.mount(lit(<ScreenLOD ref={ref} src="/plant.glb" position-y={2} onLoad={onLoad} />), { fetch });
  ref.current.setPart('pump 7.a', { color: 'red' });
  await world.settle();
  expect(isRed(...world.stage.colorAt(24, 32))).toBe(true);

  const [[{ bounds, parts }], ...again] = onLoad.mock.calls;
  expect(again).toEqual([]);
  expect(bounds.max.distanceTo(new Vector3(4, 1, 1))).toBeCloseTo(0);
  expect(parts).toEqual(ref.current.getParts());
  expect(parts.map(({ id, parent, extras }) => [id, parent?.id, extras])).toEqual([
    ['hall', undefined, {}],
    ['pump 7.a', 'hall', { tag: 'T-0' }],
    ['valve', 'hall', { tag: 'T-1' }],
    ['tank', undefined, { tag: 'T-2' }],
  ]);
  expect(ref.current.getPartBounds('hall', new Box3()).getCenter(new Vector3()).toArray()).toEqual([-1.5, 2, 0]);
  expect(ref.current.getPartBounds('nothing').isEmpty()).toBe(true);
});

test('an unknown part id is warned of once', async () => {
  const world = await openWorld(PLAN_VIEW);
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const { plant } = createPlant();
  for (const color of ['red', 'blue']) await world.show(<ScreenLOD object={plant} parts={{ pmup: { color } }} />);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('"pmup"')]]);
});

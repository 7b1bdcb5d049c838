import { useFrame } from '@react-three/fiber';
import { EffectComposer, N8AO, Outline, Select, Selection } from '@react-three/postprocessing';
import { BlendFunction } from 'postprocessing';
import { Imposter, LODPart, ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import { MeshNormalMaterial } from 'three';
import { expect, test } from 'vitest';
import { Asset, createPlant, Cube, Lights } from './subjects';
import { CLOSE_VIEW, expectSamePicture, isGreen, isRed, openWorld, PLAN_VIEW } from './world-stage';

const ROWS = [{ position: [0, 3, 0] }, { position: [0, -3, 0] }] as const;
const SMALL = { views: 5, resolution: 48 };

test('a normal pass finds instances where they are, with no phantom, and no rectangle for an impostor', async () => {
  const world = await openWorld(PLAN_VIEW);
  const { plant } = createPlant();
  const material = new MeshNormalMaterial();
  const NormalPass = (): null =>
    useFrame(({ gl, scene, camera }) => {
      scene.overrideMaterial = material;
      gl.render(scene, camera);
      scene.overrideMaterial = null;
    }, 1);
  const expected = await world.plain([
    <NormalPass key="pass" />,
    ...ROWS.map((row, at) => <primitive key={at} object={plant.clone()} {...row} />),
  ]);
  await world.show(
    <>
      <NormalPass />
      <ScreenLOD object={plant} instances={ROWS} forceLevel="finest" />
      <Imposter {...SMALL} object={plant} instances={[{ position: [0, 0, 0] }]} />
    </>,
  );
  expectSamePicture(world.stage.pixels(), expected);
});

test('an outline marks only the chosen part, beside impostors, and fades advance once a frame', async () => {
  const world = await openWorld(PLAN_VIEW, { fadeDuration: 0.4 });
  const { plant } = createPlant();
  const scene = (level: number): ReactNode => (
    <Selection>
      <Lights />
      <EffectComposer autoClear={false} multisampling={0} enableNormalPass>
        <Outline
          blendFunction={BlendFunction.ALPHA}
          edgeStrength={10}
          visibleEdgeColor={0xff0000}
          hiddenEdgeColor={0x0000ff}
          width={96}
        />
      </EffectComposer>
      <Imposter {...SMALL} object={plant} position-y={3} />
      <ScreenLOD object={plant}>
        <Select enabled>
          <LODPart id="tank" />
        </Select>
      </ScreenLOD>
      <Asset position-y={-4} forceLevel={level} />
    </Selection>
  );
  await world.show(scene(2));
  const { data } = world.stage.pixels();
  const fromTank: number[] = [];
  for (let pixel = 0; pixel < 96 * 96; pixel++) {
    if (isRed(data[4 * pixel], data[4 * pixel + 1], data[4 * pixel + 2]))
      fromTank.push(Math.hypot((pixel % 96) - 72, pixel / 96 - 48));
  }
  expect(fromTank.length).toBeGreaterThan(30);
  expect(Math.max(...fromTank)).toBeLessThan(12);

  await world.mount(scene(1));
  for (let frame = 0; frame < 3; frame++) await world.frame(0.1);
  expect(world.stage.countPixels(isGreen)).toBe(128);
});

test('ambient occlusion is as with plain meshes', async () => {
  const world = await openWorld({ ...CLOSE_VIEW, width: 64, height: 64, camera: { fov: 50, position: [0, 5, 8] } });
  const scene = (cubes: ReactNode): ReactNode => (
    <>
      <EffectComposer multisampling={0}>
        <N8AO quality="performance" aoRadius={2} intensity={4} />
      </EffectComposer>
      <Cube color="white" scale={[8, 0.1, 8]} position-y={-1.1} />
      {cubes}
    </>
  );
  const places = [{ position: [-2, 0, 0] }, { position: [2, 0, 1] }] as const;
  await world.stage.show(scene(places.map((place, at) => <Cube key={at} {...place} />)));
  for (let frame = 0; frame < 5; frame++) await new Promise((resolve) => setTimeout(resolve, 50, world.stage.step()));
  const expected = await world.frame();
  await world.show(
    scene(
      <ScreenLOD instances={places}>
        <Cube />
      </ScreenLOD>,
    ),
  );
  expectSamePicture(await world.frame(), expected, 0.01);
});

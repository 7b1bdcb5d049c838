import { ScreenLOD } from 'r3f-lod';
import { type ReactNode } from 'react';
import { Mesh, MeshLambertMaterial, MeshPhongMaterial, MeshStandardMaterial } from 'three';
import { RectAreaLightUniformsLib } from 'three/addons/lights/RectAreaLightUniformsLib.js';
import { expect, test } from 'vitest';
import { createBuilding } from '../../../scenes/park/building';
import { createRandom } from '../../../scenes/random';
import type { TestStageOptions } from '../../support/stage';
import { expectSamePicture, openWorld } from './world-stage';

const VIEW: TestStageOptions = { width: 160, height: 120, camera: { fov: 50, position: [0, 4, 14] } };
const SUN = <directionalLight position={[3, 5, -2]} intensity={3} castShadow />;
const SKY = <hemisphereLight args={['#bcd', '#543', 1.5]} />;

const NOON = <directionalLight position={[0, 5, 0.5]} intensity={3} />;

const underSky = (lights: ReactNode, model: ReactNode) => (
  <>
    {lights}
    {SKY}
    {model}
  </>
);

test.each<[string, ReactNode, TestStageOptions?]>([
  ['a low sun', SUN],
  ['a sun overhead, which lights only the sills', NOON],
  [
    'that sun and a lamp',
    <>
      {NOON}
      <pointLight position={[40, 60, 40]} intensity={3000} />
    </>,
  ],
  ['that sun, with shadow maps on', NOON, { shadows: 'percentage' }],
])('tinted proxies with two maps and with one pass for their source under %s', async (_name, lights, options) => {
  const building = createBuilding(10, createRandom(1));
  const tinted = new Mesh(
    building.geometry,
    new MeshStandardMaterial({ vertexColors: true, roughness: 0.8, color: '#fa8' }),
  );
  for (const fov of [5, 16]) {
    const camera = { fov, position: [300, 300, 600] as const, near: 10, far: 2000 };
    const world = await openWorld({ ...VIEW, gl: { antialias: true }, camera, ...options });
    const expected = await world.plain(underSky(lights, <primitive object={tinted} />));
    await world.show(underSky(lights, <ScreenLOD object={tinted} />));
    expect(world.stage.drawn.triangles).toBeLessThan(200);
    expectSamePicture(world.stage.pixels(), expected, 0.06);
  }
});

RectAreaLightUniformsLib.init();

test.each([
  ['Lambert', MeshLambertMaterial, NOON],
  ['Phong', MeshPhongMaterial, <spotLight position={[10, 90, 30]} intensity={20_000} />],
  ['standard', MeshStandardMaterial, <rectAreaLight args={['#fff', 3, 200, 200]} position={[0, 20, 120]} />],
  [
    'probe-lit',
    MeshStandardMaterial,
    <lightProbe sh-coefficients-1={[1, 0.6, 0.3]} sh-coefficients-0={[2, 1.2, 0.6]} />,
  ],
])('the recesses of a %s proxy are lit by any kind of light', async (_name, Material, light) => {
  const camera = { fov: 5, position: [300, 300, 600] as const, near: 10, far: 2000 };
  const world = await openWorld({ ...VIEW, gl: { antialias: true }, camera });
  const building = new Mesh(createBuilding(10, createRandom(1)).geometry, new Material({ vertexColors: true }));
  const expected = await world.plain(underSky(light, <primitive object={building} />));
  await world.show(underSky(light, <ScreenLOD object={building} />));
  expect(world.stage.drawn.triangles).toBeLessThan(200);
  expectSamePicture(world.stage.pixels(), expected, 0.12);
});

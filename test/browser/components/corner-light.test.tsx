import { useThree } from '@react-three/fiber';
import { ScreenLOD } from 'r3f-lod';
import { useMemo, type ReactNode } from 'react';
import {
  ACESFilmicToneMapping,
  AgXToneMapping,
  BackSide,
  BoxGeometry,
  Color,
  DoubleSide,
  Group,
  Mesh,
  MeshLambertMaterial,
  MeshPhongMaterial,
  MeshStandardMaterial,
  PlaneGeometry,
  PMREMGenerator,
  Scene,
  SphereGeometry,
  type BufferGeometry,
  type MeshStandardMaterialParameters,
} from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { LightProbeGridWebGL } from 'three/addons/lighting/LightProbeGridWebGL.js';
import { RectAreaLightUniformsLib } from 'three/addons/lights/RectAreaLightUniformsLib.js';
import { expect, test } from 'vitest';
import { createBuilding } from '../../../scenes/park/building';
import { createRandom } from '../../../scenes/random';
import type { Picture, TestStageOptions } from '../../support/stage';
import { countLit, expectSamePicture, openWorld, type WorldStage } from './world-stage';

const VIEW: TestStageOptions = { width: 160, height: 120, camera: { fov: 50, position: [0, 4, 14] } };
const SUN = <directionalLight position={[3, 5, -2]} intensity={3} castShadow />;
const SKY = <hemisphereLight args={['#bcd', '#543', 1.5]} />;

/** Tumbled shapes, each with a geometry of its own, of which some shade others. */
function heap(
  settings: MeshStandardMaterialParameters,
  shape = (): BufferGeometry => new BoxGeometry(2, 2, 2, 4, 4, 4),
) {
  const material = new MeshStandardMaterial({ color: '#a75', roughness: 0.7, ...settings });
  const group = new Group();
  for (let at = 0; at < 9; at++) {
    const mesh = new Mesh(shape().scale(1 + at / 50, 1, 1), material);
    mesh.position.set(2.2 * ((at % 3) - 1), 2.2 * (Math.floor(at / 3) - 1), 0);
    mesh.rotation.set(at, 2 * at, 0);
    mesh.scale.x = at % 4 === 0 ? -1 : 1;
    group.add(Object.assign(mesh, { castShadow: true, receiveShadow: true, name: `part-${at}` }));
  }
  return group;
}

/** The difference, in levels of 255, that all but the pixels along a few edges stay within. */
function differenceOf(actual: Picture, expected: Picture): number {
  const differences = Array.from(actual.data, (value, at) => Math.abs(value - expected.data[at])).sort((a, b) => b - a);
  expect(countLit(expected)).toBeGreaterThan(1000);
  return differences[Math.ceil(0.003 * countLit(expected))];
}

/** Whether the next frame runs a program that leaves the standard lighting out of its pixels. */
function lightsCorners({ stage }: WorldStage, lighting = 'lodLightCorner'): boolean {
  const gl = stage.renderer.getContext();
  const programs = new Set<WebGLProgram>();
  const useProgram = gl.useProgram;
  gl.useProgram = (program) => useProgram.call(gl, program && programs.add(program) ? program : null);
  stage.renderer.resetState();
  stage.step();
  gl.useProgram = useProgram;
  const used = stage.renderer.info.programs!.filter(({ program }) => programs.has(program as WebGLProgram));
  return used.some(({ vertexShader }) => gl.getShaderSource(vertexShader)!.includes(lighting));
}

async function compare(world: WorldStage, lights: ReactNode, model: Group | Mesh) {
  const expected = await world.plain(
    <>
      {lights}
      <primitive object={model} />
    </>,
  );
  await world.show(
    <>
      {lights}
      <ScreenLOD object={model} forceLevel="finest" />
    </>,
  );
  return { difference: differenceOf(world.stage.pixels(), expected), atCorners: lightsCorners(world) };
}

const DAYLIGHT = (
  <>
    {SUN}
    {SKY}
    <fog attach="fog" args={['#000', 10, 30]} />
  </>
);

test.each<[string, MeshStandardMaterialParameters]>([
  ['paint', {}],
  ['satin metal', { roughness: 0.45, metalness: 1 }],
  ['glowing', { emissive: '#024' }],
  ['back-sided', { side: BackSide }],
])('far flat faces of %s are lit at their corners, and look as in plain three', async (_name, settings) => {
  const world = await openWorld(VIEW);
  for (const toneMapping of [ACESFilmicToneMapping, AgXToneMapping]) {
    world.stage.renderer.toneMapping = toneMapping;
    const { difference, atCorners } = await compare(world, DAYLIGHT, heap(settings));
    expect(atCorners).toBe(true);
    expect(difference).toBeLessThanOrEqual(3);
  }
});

test.each<[string, TestStageOptions]>([
  ['a shadow map', { ...VIEW, shadows: 'percentage' }],
  ['logarithmic depth', { ...VIEW, gl: { logarithmicDepthBuffer: true } }],
  ['an orthographic camera', { ...VIEW, orthographic: true, camera: { zoom: 16, position: [0, 4, 14] } }],
])('two-sided sheets are lit at their corners under an environment and %s', async (_name, view) => {
  const world = await openWorld(view);
  const { scene, renderer } = world.stage;
  scene.environment = new PMREMGenerator(renderer).fromScene(new RoomEnvironment()).texture;
  scene.environmentIntensity = 0.3;
  const sheets = heap({ side: DoubleSide }, () => new PlaneGeometry(3, 3, 6, 6));
  const { difference, atCorners } = await compare(world, SUN, sheets);
  expect(atCorners).toBe(true);
  expect(difference).toBeLessThanOrEqual(3);
});

test.each<[string, ReactNode, () => Group | Mesh]>([
  ['a lamp is near', <pointLight position={[0, 0, 2]} intensity={20} />, () => heap({})],
  ['the faces are curved', DAYLIGHT, () => heap({}, () => new SphereGeometry(1, 12, 8))],
  ['the surface is glossy', DAYLIGHT, () => heap({ roughness: 0.2 })],
  [
    'a floor is wide enough to hold the glare of the sun',
    <directionalLight position={[0, 1, -4]} intensity={3} />,
    () => new Mesh(new PlaneGeometry(40, 40).rotateX(-Math.PI / 2), new MeshStandardMaterial({ roughness: 0.6 })),
  ],
])('each pixel is lit when %s', async (_name, lights, makeModel) => {
  const { difference, atCorners } = await compare(await openWorld(VIEW), lights, makeModel());
  expect(atCorners).toBe(false);
  expect(difference).toBeLessThanOrEqual(1);
});

test('each pixel is lit at a pixel error of 0', async () => {
  expect(await compare(await openWorld(VIEW, { pixelError: 0 }), DAYLIGHT, heap({}))).toMatchObject({
    atCorners: false,
  });
});

test('fields below the eye are lit at their corners, although each spans a wide angle', async () => {
  const fields = new Mesh(
    new PlaneGeometry(24, 24, 20, 20),
    new MeshStandardMaterial({ color: '#453', roughness: 0.8 }),
  );
  fields.rotation.x = -Math.PI / 2;
  fields.position.z = 4;
  const { difference, atCorners } = await compare(
    await openWorld(VIEW),
    <directionalLight position={[0, 1, -4]} intensity={6} />,
    fields,
  );
  expect(atCorners).toBe(true);
  expect(difference).toBeLessThanOrEqual(4);
});

test('parts that are painted or made to glow keep that when lit at their corners', async () => {
  const world = await openWorld(VIEW);
  const [model, painted] = [heap({}), heap({})];
  for (const [at, style] of [{ color: 'red' }, { emissive: 'blue' }].entries())
    (painted.children[at + 1] as Mesh).material = new MeshStandardMaterial({ color: '#a75', roughness: 0.7, ...style });
  const expected = await world.plain(
    <>
      {DAYLIGHT}
      <primitive object={painted} />
    </>,
  );
  const parts = { 'part-1': { color: 'red' }, 'part-2': { emissive: 'blue' } };
  await world.show(
    <>
      {DAYLIGHT}
      <ScreenLOD object={model} parts={parts} forceLevel="finest" />
    </>,
  );
  expect(lightsCorners(world)).toBe(true);
  expect(differenceOf(world.stage.pixels(), expected)).toBeLessThanOrEqual(3);
});

test("a far proxy's highlights are worked out at its corners, and it looks the same as under a lamp that is off", async () => {
  const world = await openWorld({ ...VIEW, camera: { fov: 6, position: [200, 100, 400], far: 2000 } });
  const building = createBuilding(6, createRandom(1));
  const draw = async (lamp: ReactNode): Promise<Picture> => {
    await world.show(
      <>
        {SUN}
        {SKY}
        {lamp}
        <ScreenLOD object={building} pixelError={3} />
      </>,
    );
    expect(world.stage.drawn.triangles).toBeLessThan(200);
    expect(lightsCorners(world)).toBe(!lamp);
    return world.stage.pixels();
  };
  expect(differenceOf(await draw(null), await draw(<pointLight intensity={0} />))).toBeLessThanOrEqual(8);
});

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
  for (const fov of [8, 22]) {
    const camera = { fov, position: [300, 300, 600] as const, near: 10, far: 2000 };
    const world = await openWorld({ ...VIEW, gl: { antialias: true }, camera, ...options });
    const expected = await world.plain(underSky(lights, <primitive object={tinted} />));
    await world.show(underSky(lights, <ScreenLOD object={building} color="#fa8" />));
    expect(world.stage.drawn.triangles).toBeLessThan(200);
    expectSamePicture(world.stage.pixels(), expected, 0.06);
  }
});

test('a proxy with one map looks the same at its corners and in its pixels, under an environment too', async () => {
  const world = await openWorld({ ...VIEW, camera: { fov: 9, position: [300, 300, 600], far: 2000 } });
  const { scene, renderer } = world.stage;
  scene.environment = new PMREMGenerator(renderer).fromScene(new RoomEnvironment()).texture;
  scene.environmentIntensity = 0.3;
  const building = createBuilding(6, createRandom(1));
  const draw = async (lamp: ReactNode): Promise<Picture> => {
    await world.show(
      <>
        {NOON}
        {lamp}
        <ScreenLOD object={building} pixelError={2} />
      </>,
    );
    expect(lightsCorners(world, 'lodLit = lodLight')).toBe(!lamp);
    return world.stage.pixels();
  };
  expect(differenceOf(await draw(null), await draw(<pointLight intensity={0} />))).toBeLessThanOrEqual(8);
});

RectAreaLightUniformsLib.init();

/** A grid of light probes under an orange sky. */
function Probes() {
  const renderer = useThree((state) => state.gl);
  const grid = useMemo(() => {
    const probes = new LightProbeGridWebGL(200, 200, 200, 2, 2, 2);
    probes.bake(renderer, Object.assign(new Scene(), { background: new Color('#c84') }));
    return probes;
  }, [renderer]);
  return <primitive object={grid} />;
}

test.each([
  ['Lambert', MeshLambertMaterial, NOON],
  ['Phong', MeshPhongMaterial, <spotLight position={[10, 90, 30]} intensity={20_000} />],
  ['standard', MeshStandardMaterial, <rectAreaLight args={['#fff', 3, 200, 200]} position={[0, 20, 120]} />],
  ['probe-lit', MeshStandardMaterial, <Probes />],
])('the recesses of a %s proxy are lit by any kind of light', async (_name, Material, light) => {
  const camera = { fov: 8, position: [300, 300, 600] as const, near: 10, far: 2000 };
  const world = await openWorld({ ...VIEW, gl: { antialias: true }, camera });
  const building = new Mesh(createBuilding(10, createRandom(1)).geometry, new Material({ vertexColors: true }));
  const expected = await world.plain(underSky(light, <primitive object={building} />));
  await world.show(underSky(light, <ScreenLOD object={building} />));
  expect(world.stage.drawn.triangles).toBeLessThan(200);
  expectSamePicture(world.stage.pixels(), expected, 0.12);
});

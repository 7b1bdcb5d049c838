import { ScreenLOD, type ScreenLODProps } from 'r3f-lod';
import type { ReactNode } from 'react';
import {
  DoubleSide,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  SphereGeometry,
  CylinderGeometry,
} from 'three';
import { expect, test } from 'vitest';
import { Asset, Cube, Lights } from './subjects';
import { CLOSE_VIEW, expectSamePicture, isRed, openWorld, PLAN_VIEW, type WorldStage } from './world-stage';

const SHADOW_VIEW = {
  ...CLOSE_VIEW,
  shadows: 'percentage',
  camera: { fov: 50, position: [0, 6, 10] },
} as typeof CLOSE_VIEW;

function Ground(): ReactNode {
  return (
    <mesh rotation-x={-Math.PI / 2} receiveShadow>
      <planeGeometry args={[100, 100]} />
      <meshLambertMaterial />
    </mesh>
  );
}

const countShade = ({ stage }: WorldStage): number =>
  stage.countPixels((red, _green, blue) => red > 0 && red < 110 && red === blue);

test('half-clear panes at different levels blend as plain meshes do, from both sides', async () => {
  const world = await openWorld();
  const pane = (color: string, key = 0): ReactNode => (
    <mesh key={key}>
      <planeGeometry args={[4, 4, key + 1]} />
      <meshBasicMaterial color={color} transparent opacity={0.5} side={DoubleSide} />
    </mesh>
  );
  const colors = ['red', 'lime', 'blue'];
  const placed = (at: number) => ({ position: [at - 1, 0, at - 1] as const });
  const plain = colors.map((color, at) => (
    <group key={color} {...placed(at)}>
      {pane(color)}
    </group>
  ));
  const authored = colors.map((color, at) => (
    <ScreenLOD key={color} distances={[0, 1, 2]} forceLevel={at} {...placed(at)}>
      {[0, 1, 2].map((level) => pane(color, level))}
    </ScreenLOD>
  ));
  const copies = (
    <ScreenLOD instances={colors.map((color, at) => ({ color, ...placed(at) }))}>{pane('white')}</ScreenLOD>
  );
  for (const z of [10, -10]) {
    world.stage.camera.position.z = z;
    world.stage.camera.lookAt(0, 0, 0);
    const expected = await world.plain(plain);
    for (const scene of [authored, copies, <ScreenLOD>{plain}</ScreenLOD>]) {
      await world.show(scene);
      expectSamePicture(world.stage.pixels(), expected);
    }
  }
});

test('a bolt at survey coordinates looks as it does at the origin', async () => {
  const world = await openWorld({ ...CLOSE_VIEW, camera: { fov: 50, near: 0.001, far: 10 } }, { pixelError: 0 });
  const bolt = (): Mesh =>
    new Mesh(new CylinderGeometry(0.003, 0.003, 0.01, 6).rotateZ(0.5), new MeshLambertMaterial());
  const lookAt = (x: number, z: number): unknown => world.stage.camera.position.set(x, 0, z + 0.02);
  lookAt(0, 0);
  const expected = await world.plain(
    <>
      <Lights />
      <primitive object={bolt()} />
    </>,
  );
  const [x, z] = [500_000.123, 5_000_000.456];
  const position = [x, 0, z] as const;
  const far = (): Mesh => bolt().translateX(x).translateZ(z);
  const ways: ScreenLODProps[] = [
    { object: bolt(), position },
    { object: bolt(), instances: [{ position }] },
    { object: bolt(), instances: Array.from({ length: 2000 }, (_none, at) => ({ position: [x + at, 0, z] as const })) },
    { object: new Group().add(far().translateX(5), far()) },
    { object: new Group().add(far(), far()), geometricErrors: [0, 1] },
  ];
  lookAt(x, z);
  for (const [at, props] of ways.entries()) {
    await world.show(
      <>
        <Lights />
        <ScreenLOD {...props} />
      </>,
    );
    expect.soft(() => expectSamePicture(world.stage.pixels(), expected), `way ${at}`).not.toThrow();
  }
});

test.each([
  ['directional', <directionalLight position={[0, 10, 30]} intensity={6} castShadow />],
  ['spot', <spotLight position={[0, 10, 30]} intensity={6} decay={0} angle={0.4} castShadow />],
  ['point', <pointLight position={[0, 10, 30]} intensity={6} decay={0} castShadow />],
])('casters behind the camera and behind a wall shade the ground under a %s light', async (_kind, light) => {
  const world = await openWorld(SHADOW_VIEW);
  const things = [
    <Cube position={[1, 2, 14]} scale={[0.3, 3, 0.3]} castShadow />,
    <Cube position={[-3, 1, 2]} size={0.5} castShadow />,
    <Cube position={[-3, 1.5, 3]} scale={[0.8, 1, 0.1]} color="red" />,
    <Cube position={[9, 1, -12]} castShadow />,
  ];
  const around = (children: ReactNode): ReactNode => (
    <>
      <ambientLight intensity={0.2} />
      {light}
      <Ground />
      {children}
    </>
  );
  const expected = await world.plain(around(things.map((thing, at) => <group key={at}>{thing}</group>)));
  expect(countShade(world)).toBeGreaterThan(100);
  await world.show(around(things.map((thing, at) => <ScreenLOD key={at}>{thing}</ScreenLOD>)));
  expectSamePicture(world.stage.pixels(), expected);
});

test('in a fade, no level shades the other and the shadow on the ground stays', async () => {
  const world = await openWorld(SHADOW_VIEW, { fadeDuration: 1 });
  const at = (level: number): ReactNode => (
    <>
      <ambientLight intensity={0.2} />
      <directionalLight position={[4, 8, 4]} intensity={3} castShadow shadow-normalBias={0.03} />
      <Ground />
      <ScreenLOD distances={[0, 1]} forceLevel={level} position-y={3}>
        {[32, 12].map((sides) => (
          <mesh key={sides} castShadow receiveShadow>
            <sphereGeometry args={[1.5, sides, sides]} />
            <meshLambertMaterial color="red" />
          </mesh>
        ))}
      </ScreenLOD>
    </>
  );
  const litSide = (): number => {
    const { data } = world.stage.pixels();
    let sum = 0;
    for (let y = 14; y < 24; y++) for (let x = 47; x < 57; x++) sum += data[4 * (y * 96 + x)];
    return sum;
  };
  await world.show(at(0));
  const [light, shade] = [litSide(), countShade(world)];
  expect(Math.min(light / 100, shade)).toBeGreaterThan(100);
  await world.mount(at(1));
  for (let frame = 0; frame < 11; frame++) {
    await world.frame(0.1);
    expect(litSide() / light).toBeGreaterThan(0.97);
    expect(countShade(world) / shade).toBeGreaterThan(0.8);
  }
});

test('without multi-draw the picture is the same, repeats take a few draws, and stats count real calls', async () => {
  const instances = Array.from({ length: 10_000 }, (_none, at) => ({
    position: [(at % 100) / 10 - 5, Math.floor(at / 100) / 20, 0] as const,
    scale: 0.04,
  }));
  const results = [];
  for (const hiddenExtensions of [[], ['WEBGL_multi_draw']]) {
    const world = await openWorld({ ...PLAN_VIEW, hiddenExtensions });
    await world.show(
      <>
        <Asset instances={instances} />
        {[0, 1, 2, 3, 4, 5].map((at) => (
          <ScreenLOD key={at} position={[2 * at - 5, -3, 0]}>
            <Cube size={1 + at / 10} />
          </ScreenLOD>
        ))}
      </>,
    );
    expect(world.stats).toMatchObject({ objectsDrawn: 10_006, draws: world.stage.drawn.draws });
    results.push({ picture: world.stage.pixels(), draws: world.stats.draws });
  }
  expectSamePicture(results[1].picture, results[0].picture);
  expect(results.map(({ draws }) => draws)).toEqual([2, 7]);
});

test('fog and a background that are attached inside the world reach the scene, until they unmount', async () => {
  const world = await openWorld();
  const air = (
    <>
      <color attach="background" args={['#035']} />
      <fog attach="fog" args={['white', 0, 12]} />
    </>
  );
  const expected = await world.plain(
    <>
      {air}
      <Cube />
    </>,
  );
  await world.show(
    <>
      {air}
      <ScreenLOD>
        <Cube />
      </ScreenLOD>
    </>,
  );
  expectSamePicture(world.stage.pixels(), expected);
  await world.show(null);
  expect(world.stage.scene).toMatchObject({ fog: null, background: null });
});

test('a near plane that cuts a far model open shows what is inside it', async () => {
  const world = await openWorld({ ...PLAN_VIEW, camera: { zoom: 8, position: [0, 0, 50], near: 1 } });
  const ball = (radius: number, color: string): Mesh =>
    new Mesh(new SphereGeometry(radius, 48, 24), new MeshBasicMaterial({ color }));
  const nut = new Group().add(ball(1, 'blue'), ball(0.6, 'red'));
  await world.show(<ScreenLOD object={nut} pixelError={2} />);
  expect(world.stage.drawn.triangles, 'a bake').toBeLessThan(100);
  expect(world.stage.countPixels(isRed)).toBe(0);
  world.stage.camera.position.z = 1.65;
  await world.frame();
  expect(world.stage.countPixels(isRed)).toBeGreaterThan(40);
});

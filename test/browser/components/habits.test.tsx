import { BakeShadows, Hud, OrthographicCamera } from '@react-three/drei';
import { LODWorld, ScreenLOD, type LODInstance } from 'r3f-lod';
import type { ReactNode } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../stream/files';
import { Asset, createPlant, Cube, LEVEL_TRIANGLES, Lights, toGlb } from './subjects';
import { CLOSE_VIEW, expectSamePicture, isBlue, isRed, openWorld, STANDARD_VIEW } from './world-stage';

test("a component in drei's Hud asks for a world of its own, and with one is drawn there alone", async () => {
  const world = await openWorld();
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const inHud = (children: ReactNode): ReactNode => (
    <Hud>
      <OrthographicCamera makeDefault position-z={10} zoom={8} />
      <group position={[3, 3, 0]}>{children}</group>
    </Hud>
  );
  const badge = (
    <ScreenLOD>
      <Cube />
    </ScreenLOD>
  );
  await expect(world.mount(inHud(badge))).rejects.toThrow(/another scene than its <LODWorld>/);

  await world.plain(inHud(<Cube />));
  await world.stage.stepUntil(() => world.stage.frames > 3);
  const expected = await world.frame();
  await world.show(inHud(<LODWorld>{badge}</LODWorld>));
  expectSamePicture(await world.frame(), expected);
});

test("a component's renderOrder orders its children, as a group's does", async () => {
  const world = await openWorld();
  const pane = (color: string, z: number): ReactNode => (
    <mesh position-z={z}>
      <planeGeometry args={[4, 4]} />
      <meshBasicMaterial color={color} transparent depthWrite={false} />
    </mesh>
  );
  for (const renderOrder of [0, 2, 0]) {
    await world.show(
      <>
        <ScreenLOD renderOrder={renderOrder}>{pane('red', 0)}</ScreenLOD>
        {pane('blue', 1)}
      </>,
    );
    expect((renderOrder ? isRed : isBlue)(...world.stage.colorAt())).toBe(true);
  }
});

test('shadows that are baked once include a file that arrives later', async () => {
  const world = await openWorld({ ...CLOSE_VIEW, shadows: 'percentage' });
  const { plant } = createPlant();
  const fetch = serve({ '/plant.glb': await toGlb(plant) });
  const site = (model: ReactNode): ReactNode => (
    <>
      <directionalLight castShadow position={[1, 4, 4]} intensity={3} />
      <mesh receiveShadow position-z={-2}>
        <planeGeometry args={[12, 12]} />
        <meshStandardMaterial />
      </mesh>
      {model}
    </>
  );
  plant.traverse((object) => (object.castShadow = true));
  const expected = await world.plain(site(<primitive object={plant} />));
  const baked = (src?: string): ReactNode =>
    site(
      <>
        <BakeShadows />
        <ScreenLOD src={src} castShadow />
      </>,
    );
  await world.show(baked(), { fetch });
  await world.mount(baked('/plant.glb'), { fetch });
  // Whole frames, as `settle` would bake the shadows in one that draws nothing.
  await world.stage.waitUntil(() => world.stage.step().triangles > 2 && world.store.getState().settled);
  expectSamePicture(world.stage.pixels(), expected, 0.01);
  expect(world.stage.step().shadowTriangles).toBe(0);
});

test('a list of instances that is filtered, sorted or recoloured is right at once, with no fade', async () => {
  const world = await openWorld(STANDARD_VIEW, { fadeDuration: 1 });
  const far: LODInstance = { position: [0, 100, -500], color: 'blue' };
  const near: LODInstance = { position: [0, 0, -5], color: 'blue' };
  await world.show(<Asset instances={[far, near]} />);
  await world.mount(<Asset instances={[near, far]} />);
  expect(world.stage.step().triangles).toBe(LEVEL_TRIANGLES[0] + LEVEL_TRIANGLES[2]);
  await world.mount(<Asset instances={[far]} />);
  expect(world.level()).toBe(2);
  await world.mount(<Asset instances={[near]} />);
  expect(world.level()).toBe(0);
  await world.mount(<Asset instances={[{ ...near, color: 'red' }]} />);
  await world.frame();
  expect(isRed(...world.stage.colorAt())).toBe(true);
});

test('a clone of the scene can be rendered', async () => {
  const world = await openWorld();
  await world.show(
    <>
      <Lights />
      <Asset instances={[{ position: [4, 0, 0] }]} />
      <ScreenLOD>
        <Cube level={0} />
      </ScreenLOD>
    </>,
  );
  const { renderer, scene, camera } = world.stage;
  renderer.render(scene.clone(), camera);
  expect(isRed(...world.stage.colorAt())).toBe(true);
});

import { useFrame } from '@react-three/fiber';
import { ScreenLOD } from 'r3f-lod';
import { ArrayCamera, PerspectiveCamera, Vector4 } from 'three';
import { expect, test, vi } from 'vitest';
import { serve } from '../stream/files';
import { Asset, LEVEL_TRIANGLES, levelMesh, toGlb } from './subjects';
import { CLOSE_VIEW, isBlue, isGreen, isRed, openWorld, STANDARD_VIEW } from './world-stage';

test('a view rendered in four parts has the levels and the pixels of the whole', async () => {
  const camera = { ...STANDARD_VIEW.camera, aspect: 1 } as typeof STANDARD_VIEW.camera;
  const world = await openWorld({ width: 200, height: 200, camera }, { pixelError: 0.2 });
  const { stage } = world;
  const instances = Array.from({ length: 25 }, (_none, at) => {
    const distance = 6 + 11 * at;
    return {
      position: [((at % 5) - 2) * 0.45 * distance, (Math.floor(at / 5) - 2) * 0.45 * distance, -distance] as const,
    };
  });
  await world.show(<Asset instances={instances} />);
  const whole = stage.pixels();
  expect(Math.min(...[isRed, isGreen, isBlue].map((matches) => stage.countPixels(matches)))).toBeGreaterThan(0);
  stage.state.setSize(100, 100);
  let different = 0;
  for (const [left, top] of [
    [0, 0],
    [100, 0],
    [0, 100],
    [100, 100],
  ]) {
    stage.camera.setViewOffset(200, 200, left, top, 100, 100);
    const { data } = await world.frame();
    for (let at = 0; at < data.length; at++) {
      different += Number(data[at] !== whole.data[(top + Math.floor(at / 400)) * 800 + left * 4 + (at % 400)]);
    }
  }
  expect(different).toBeLessThanOrEqual(4);
});

test("in a headset, loads finish, an eye's height sets the error, and what one eye sees is drawn", async () => {
  const world = await openWorld({ ...CLOSE_VIEW, width: 64, height: 100 });
  const { xr } = world.stage.renderer;
  const headset = new ArrayCamera();
  Object.assign(xr, { enabled: true, isPresenting: true, cameraAutoUpdate: false, getCamera: () => headset });
  const fetch = serve({ '/cube.glb': await toGlb(levelMesh(2, 0.5)) });
  await world.mount(
    <>
      <Asset position-z={-31} />
      <ScreenLOD src="/cube.glb" position={[-1, 0, -3]} />
    </>,
    { fetch },
  );
  expect(world.stage.step().triangles).toBe(0);
  for (const side of [0, 1]) {
    const eye = Object.assign(new PerspectiveCamera(90, 0.032), { viewport: new Vector4(32 * side, 0, 32, 1000) });
    eye.translateX(2 * side - 1).updateMatrixWorld();
    eye.setViewOffset(200, 1000, 0, 0, 200, 1000);
    headset.cameras.push(eye);
  }
  await world.settle();
  expect(world.stats).toMatchObject({ objectsDrawn: 2, triangles: LEVEL_TRIANGLES[1] + 12 });
  expect(world.stage.drawn.triangles).toBe(2 * world.stats.triangles);
  Object.assign(xr, { enabled: false, isPresenting: false });
});

test('a minimap draws what it sees at its own height, and starts no fades', async () => {
  const world = await openWorld(STANDARD_VIEW, { fadeDuration: 0.3 });
  const minimap = new PerspectiveCamera(90, 1);
  const triangles = { main: 0, minimap: 0 };
  const TwoViews = (): null =>
    useFrame(({ gl, scene, camera }) => {
      gl.setViewport(0, 0, 32, 1000);
      gl.render(scene, camera);
      triangles.main = gl.info.render.triangles;
      gl.setViewport(0, 0, 32, 200);
      gl.render(scene, minimap);
      triangles.minimap = gl.info.render.triangles;
    }, 1);
  const onSwitch = vi.fn();
  await world.show(
    <>
      <Asset position-z={-31} />
      <Asset position-z={2.5} />
      <TwoViews />
    </>,
    { onSwitch },
  );
  for (let frame = 0; frame < 5; frame++) {
    minimap.rotation.y = frame % 2 ? Math.PI : 0;
    await world.frame();
    expect(triangles).toEqual({ main: LEVEL_TRIANGLES[1], minimap: LEVEL_TRIANGLES[frame % 2 ? 0 : 2] });
    expect(world.store.getState().settled).toBe(true);
  }
  expect(onSwitch).not.toHaveBeenCalled();
});

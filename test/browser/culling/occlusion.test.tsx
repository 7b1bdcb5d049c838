import { createLODStore, DitherFade, LODWorld, ScreenLOD, type LODStore } from 'r3f-lod';
import { createRef, type ReactNode } from 'react';
import { DataTexture, Plane, Vector3, type Group } from 'three';
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../../scenes/random';
import { createStage, type TestStage, type TestStageOptions } from '../../support/stage';

const isRed = (red: number, green: number) => red > 60 && red > 2 * green;
const createStore = () => createLODStore({ fadeDuration: 0, hysteresis: 0 });

/** One unit is one pixel at z = 0, for both cameras. */
const CAMERAS: Record<string, TestStageOptions> = {
  perspective: { camera: { position: [0, 0, 128], fov: 90, far: 2000 } },
  orthographic: { orthographic: true, camera: { position: [0, 0, 128], far: 2000 } },
};

function Wall({ x = 0, children = <meshBasicMaterial color="gray" /> }: { x?: number; children?: ReactNode }) {
  return (
    <mesh position-x={x}>
      <planeGeometry args={[600, 600]} />
      {children}
    </mesh>
  );
}

function RedBox({ x = 0 }) {
  return (
    <ScreenLOD position={[x, 0, -20]}>
      <mesh>
        <boxGeometry args={[30, 30, 10]} />
        <meshBasicMaterial color="red" />
      </mesh>
    </ScreenLOD>
  );
}

async function open(options: TestStageOptions, children: ReactNode) {
  const stage = await createStage(options);
  const store = createStore();
  const show = (content: ReactNode) => stage.show(<LODWorld store={store}>{content}</LODWorld>);
  await show(children);
  await stage.settle(store);
  return { stage, store, show };
}

function pixelsWithout(stage: TestStage, store: LODStore) {
  store.getState().configure({ occlusion: false });
  stage.step();
  const result = { pixels: stage.pixels().data, red: stage.countPixels(isRed), triangles: stage.drawn.triangles };
  store.getState().configure({ occlusion: true });
  return result;
}

describe.each(Object.entries(CAMERAS))('with a %s camera', (name, options) => {
  test.each([0, 125])('a box shows through a 2 px slit at x = %i, and is culled once the slit shuts', async (x) => {
    const door = createRef<Group>();
    const { stage, store } = await open(
      options,
      <>
        <ScreenLOD>
          <Wall x={x - 301} />
        </ScreenLOD>
        <ScreenLOD ref={door as never}>
          <Wall x={x + 301} />
        </ScreenLOD>
        <RedBox x={name === 'perspective' ? (x * 148) / 128 : x} />
      </>,
    );
    const red = stage.countPixels(isRed);
    expect(red).toBeGreaterThan(20);
    expect(pixelsWithout(stage, store).red).toBe(red);

    door.current!.position.x = -3;
    stage.step();
    stage.step();
    expect(stage.drawn.triangles).toBe(4);
    door.current!.position.x = 0;
    stage.step();
    expect(stage.countPixels(isRed)).toBe(red);
  });
});

const holes = new DataTexture(new Uint8Array([90, 90, 90, 0]), 1, 1);
holes.needsUpdate = true;

test.each([
  ['transparent', <meshBasicMaterial transparent opacity={0.1} color="gray" />],
  ['transmissive', <meshPhysicalMaterial transmission={1} roughness={0} />],
  ['cut-out', <meshBasicMaterial map={holes} alphaTest={0.5} />],
  ['turned-away', <meshBasicMaterial side={1} />],
])('a %s panel hides nothing', async (_name, material) => {
  const { stage } = await open(
    CAMERAS.perspective,
    <>
      <ScreenLOD>
        <Wall>{material}</Wall>
      </ScreenLOD>
      <RedBox />
    </>,
  );
  expect(stage.countPixels(isRed)).toBeGreaterThan(500);
});

test('a wall that is ghosted, dissolved or cut away shows what is behind it in the next frame', async () => {
  const scene = (opacity: number, visible: boolean) => (
    <>
      <DitherFade visible={visible} duration={0.2}>
        <ScreenLOD opacity={opacity}>
          <Wall />
        </ScreenLOD>
      </DitherFade>
      <RedBox />
    </>
  );
  const { stage, store, show } = await open(CAMERAS.perspective, scene(1, true));
  expect(store.getState().stats).toMatchObject({ objectsInFrustum: 2, objectsDrawn: 1, triangles: 2 });

  await show(scene(0.1, true));
  stage.step();
  expect(stage.countPixels(isRed)).toBeGreaterThan(500);

  await show(scene(1, true));
  stage.step();
  stage.renderer.clippingPlanes = [new Plane(new Vector3(0, 0, -1), -5)];
  stage.step();
  expect(stage.countPixels(isRed)).toBeGreaterThan(500);

  stage.renderer.clippingPlanes = [];
  await show(scene(1, false));
  stage.step(0.1);
  expect(stage.countPixels(isRed)).toBeGreaterThan(250);
});

test.each([
  ['normal', {}],
  ['reversed', { reversedDepthBuffer: true }],
])('with %s depth, random jumps through random blocks give the same frames with and without it', async (_name, gl) => {
  const { between } = createRandom(7);
  const blocks = Array.from({ length: 400 }, () => ({
    position: [between(-100, 100), between(0, 8), between(-100, 100)] as const,
    rotation: [0, between(0, 3), between(0, 0.2)] as const,
    scale: [between(-14, 14), between(1, 25), between(0.2, 14)] as const,
    color: Math.floor(between(0, 0xffffff)),
  }));
  const { stage, store } = await open(
    { gl, width: 250, height: 190 },
    <ScreenLOD instances={blocks}>
      <mesh>
        <boxGeometry />
        <meshBasicMaterial />
      </mesh>
    </ScreenLOD>,
  );
  let saved = 0;
  for (let jump = 0; jump < 30; jump++) {
    stage.camera.position.set(between(-100, 100), between(0, 15), between(-100, 100));
    stage.camera.lookAt(between(-50, 50), 0, between(-50, 50));
    const without = pixelsWithout(stage, store);
    stage.step();
    stage.step();
    const { data } = stage.pixels();
    // Where two blocks cut each other, a pixel goes to whichever is drawn last.
    expect(data.filter((value, at) => value !== without.pixels[at]).length).toBeLessThan(10);
    saved += 1 - stage.drawn.triangles / without.triangles;
  }
  expect(saved / 30).toBeGreaterThan(0.5);
});

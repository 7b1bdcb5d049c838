import { useFrame } from '@react-three/fiber';
import { StrictMode, use, useEffect } from 'react';
import { expect, test, vi } from 'vitest';
import { createStage, offPixels } from '../../support/stage';

const RedBox = (props: { onClick?(): void }) => (
  <mesh position-y={2} castShadow {...props}>
    <boxGeometry />
    <meshBasicMaterial color="red" />
  </mesh>
);
const OnFrame = ({ run }: { run(delta: number): void }) => useFrame((_, delta) => run(delta));

test('draws, counts and reads a frame with its top row first', async () => {
  const stage = await createStage({ shadows: true, dpr: 2 });
  stage.step();
  const empty = stage.pixels();
  await stage.show(
    <>
      <RedBox />
      <directionalLight castShadow position={[0, 9, 1]} />
    </>,
  );
  expect(stage.step()).toMatchObject({ triangles: 12, shadowTriangles: 12, draws: 2 });
  expect(stage.colorAt(128, 60)).toEqual([255, 0, 0]);
  expect(offPixels(empty, stage.pixels()).count / stage.countPixels()).toBeCloseTo(1, 0);
});

test.each(['never', 'demand'] as const)('steps by the given delta when the loop is %s', async (frameloop) => {
  const run = vi.fn();
  const stage = await createStage({ frameloop });
  await stage.show(<OnFrame run={run} />);
  stage.step(10);
  expect(run.mock.lastCall![0]).toBeCloseTo(10);
});

test('sends pointer events to what is at a pixel', async () => {
  const onClick = vi.fn();
  const stage = await createStage();
  await stage.show(<RedBox onClick={onClick} />);
  stage.step();
  stage.pointer('click');
  stage.pointer('click', 128, 60);
  expect(onClick).toHaveBeenCalledOnce();
});

test('rejects with what children throw, outlasts suspense and honours StrictMode', async () => {
  const onMount = vi.fn(() => {});
  const never = new Promise<null>(() => {});
  const Throws = () => expect.unreachable('broken');
  const Suspends = () => use(never);
  const Mounts = () => void useEffect(onMount, [onMount]);
  const stage = await createStage();
  await stage.show(
    <StrictMode>
      <Mounts />
    </StrictMode>,
  );
  expect(onMount).toHaveBeenCalledTimes(2);
  await expect(stage.show(<Throws />)).rejects.toThrow('broken');
  await stage.show(<Suspends />);
  await stage.show(<RedBox />);
  expect(stage.step().triangles).toBe(12);
});

import { ScreenLOD, type LODGroup } from 'r3f-lod';
import type { ReactNode } from 'react';
import * as THREE from 'three';
import { expect, test, vi } from 'vitest';
import { flatShader, Lights } from '../components/subjects';
import { expectSamePicture, openWorld, PLAN_VIEW, refTo } from '../components/world-stage';
import { countChanged, drawBothWays } from '../same-picture/both-ways';

type Point = [number, number, number];

/** Fills the plan view, with half of the copies behind the others. */
function spread(count: number): { position: Point }[] {
  const across = Math.ceil(Math.sqrt(count / 2));
  const pitch = 11 / across;
  return Array.from({ length: count }, (_none, at) => {
    const [cell, isBehind] = [at >> 1, at % 2];
    return {
      position: [pitch * ((cell % across) + 0.5) - 5.5, pitch * (Math.floor(cell / across) + 0.5) - 5.5, -isBehind],
    };
  });
}

const glass = (color: string): THREE.Material =>
  new THREE.MeshLambertMaterial({ color, transparent: true, opacity: 0.5, side: THREE.DoubleSide });

test.for([32, 128, 1200])('%i copies of a two-sided glass body blend as in three, in one draw', async (count) => {
  const [geometry, material] = [new THREE.OctahedronGeometry(0.2), glass('orange')];
  const { world, actual, expected } = await drawBothWays(PLAN_VIEW, (LOD) => (
    <>
      <Lights />
      <LOD instances={spread(count)}>
        <mesh geometry={geometry} material={material} rotation-x={0.4} />
      </LOD>
    </>
  ));
  expectSamePicture(actual, expected);
  expect(world.stage.drawn.draws).toBe(1);
});

test('the app’s own blended InstancedMesh takes no more draws than in three', async () => {
  const world = await openWorld(PLAN_VIEW);
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(0.4, 0.4, 0.4), glass('teal'), 512);
  spread(512).forEach(({ position }, at) => mesh.setMatrixAt(at, new THREE.Matrix4().setPosition(...position)));
  await world.show(
    <>
      <Lights />
      <ScreenLOD object={mesh} />
    </>,
  );
  expect(world.stage.drawn.draws).toBe(1);
});

test('lines and empty meshes in a model take one draw for all its copies, and are culled with them', async () => {
  const edges = new THREE.EdgesGeometry(new THREE.BoxGeometry(0.75, 0.5, 0.5));
  const { world, actual, expected } = await drawBothWays(PLAN_VIEW, (LOD) => (
    <LOD instances={spread(72)}>
      {[0, 1, 2].map((at) => (
        <lineSegments key={at} geometry={edges} position={[0.06, 0.06 + at / 4, 0]} scale-x={at === 1 ? -1 : 1}>
          <lineBasicMaterial color="red" />
        </lineSegments>
      ))}
      <mesh />
    </LOD>
  ));
  expectSamePicture(actual, expected);
  expect([world.stage.drawn.draws, world.stats.triangles]).toEqual([1, 0]);
  world.stage.camera.position.x = 100;
  expect(world.stage.step().draws).toBe(0);
});

test('a mesh in a material for lines is filled, as in three', async () => {
  const world = await openWorld(PLAN_VIEW);
  await world.show(<ScreenLOD object={new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.LineBasicMaterial())} />);
  expect(world.stage.countPixels()).toBe(256);
});

test('a line is picked from as near as in three, in each instance', async () => {
  const world = await openWorld(PLAN_VIEW);
  const onClick = vi.fn();
  const geometry = new THREE.BufferGeometry().setFromPoints([new THREE.Vector3(-1, 0, 0), new THREE.Vector3(1, 0, 0)]);
  const wire = Object.assign(new THREE.LineSegments(geometry), { name: 'wire' });
  await world.show(
    <ScreenLOD
      object={wire}
      instances={[{ position: [0, 3, 0] }, { position: [0, -3, 0] }]}
      onClick={({ part, instanceId }) => onClick(part?.id, instanceId)}
    />,
  );
  for (const y of [48, 76]) world.stage.pointer('click', 48, y);
  expect(onClick.mock.calls).toEqual([['wire', 1]]);
});

test('an empty mesh shows in the frame after it gets triangles', async () => {
  const world = await openWorld(PLAN_VIEW);
  const mesh = new THREE.Mesh(new THREE.BufferGeometry(), flatShader('1.0, 0.0, 0.0'));
  await world.show(<ScreenLOD object={mesh} />);
  mesh.geometry = new THREE.PlaneGeometry(2, 2);
  await world.frame();
  expect(world.stage.countPixels()).toBe(256);
});

test('200 parts in 200 colours, each with its own opacity, share a material and a draw', async () => {
  const world = await openWorld(PLAN_VIEW, { pixelError: 0 });
  const opacityOf = (at: number): number => 0.1 + at / 250;
  const createParts = (isGhosted: boolean): THREE.Group =>
    new THREE.Group().add(
      ...Array.from({ length: 200 }, (_none, at) => {
        const ghost = isGhosted && { transparent: true, depthWrite: false, opacity: opacityOf(at) };
        const mesh = new THREE.Mesh(
          new THREE.BoxGeometry(0.5, 0.5, 0.5),
          new THREE.MeshBasicMaterial({ color: `hsl(${at}, 80%, 50%)`, ...ghost }),
        );
        return Object.assign(mesh.translateX(0.5 * (at % 20) - 4.75).translateY(0.5 * Math.floor(at / 20) - 2.25), {
          name: `part ${at}`,
        });
      }),
    );
  const expected = await world.plain(<primitive object={createParts(true)} />);
  const ref = refTo<LODGroup>();
  await world.show(<ScreenLOD ref={ref} object={createParts(false)} />);
  const firstId = (new THREE.Material() as THREE.Material & { id: number }).id;
  for (let at = 0; at < 200; at++) ref.current.setPart(`part ${at}`, { opacity: opacityOf(at) });
  await world.settle();
  expect([countChanged(world.stage.pixels(), expected), world.stage.drawn.draws]).toEqual([0, 1]);
  expect((new THREE.Material() as THREE.Material & { id: number }).id - firstId).toBeLessThan(10);
});

test('a still world uploads nothing, shadows and glass included', async () => {
  const world = await openWorld({ ...PLAN_VIEW, shadows: 'percentage' });
  const boxes = spread(60).map(({ position }, at) => (
    <ScreenLOD key={at} position={position} castShadow receiveShadow>
      <mesh>
        <boxGeometry args={[0.5 + at / 100, 1, 0.5]} />
        <meshStandardMaterial transparent={at % 3 === 0} opacity={0.5} />
      </mesh>
    </ScreenLOD>
  ));
  await world.show(
    <>
      <directionalLight position={[1, 2, 3]} castShadow />
      {boxes}
    </>,
  );
  expect(world.stage.step()).toMatchObject({ uploadedBytes: 0, draws: 4 });
});

test.for<[string, ReactNode]>([
  [
    'custom shaders',
    <mesh material={flatShader('1.0, 0.0, 0.0')}>
      <boxGeometry />
    </mesh>,
  ],
  [
    'two-sided glass that three draws',
    <mesh material={glass('red')} renderOrder={1}>
      <boxGeometry />
    </mesh>,
  ],
  [
    'glass with transmission',
    <>
      <mesh>
        <boxGeometry />
      </mesh>
      <mesh position-z={1}>
        <boxGeometry />
        <meshPhysicalMaterial transmission={1} side={THREE.DoubleSide} />
      </mesh>
    </>,
  ],
])('stats.draws is the count of GL calls, with %s', async ([, model]) => {
  const world = await openWorld(PLAN_VIEW);
  await world.show(<ScreenLOD instances={[...spread(8), { position: [100, 0, 0] }]}>{model}</ScreenLOD>);
  expect(world.stage.drawn.draws).toBeGreaterThan(2);
  expect(world.stats.draws).toBe(world.stage.drawn.draws);
});

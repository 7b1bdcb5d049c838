import { ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import * as THREE from 'three';
import { expect, test } from 'vitest';
import type { TestStageOptions } from '../../support/stage';
import { Lights } from '../components/subjects';
import {
  CLOSE_VIEW,
  countLit,
  expectSamePicture,
  isBlue,
  isRed,
  openWorld,
  PLAN_VIEW,
} from '../components/world-stage';
import { countChanged, drawBothWays, type Wrapper } from './both-ways';

type Point = [number, number, number];

const CELLS = Array.from({ length: 9 }, (_none, at): Point => [
  3.5 * (at % 3) - 3.5,
  3.5 * Math.floor(at / 3) - 3.5,
  0,
]);

function Sheet({ size, at, ...look }: { size: number; at?: Point; color: string; roughness?: number }): ReactNode {
  return (
    <mesh position={at}>
      <planeGeometry args={[size, size]} />
      <meshStandardMaterial {...look} />
    </mesh>
  );
}

const slab = <Sheet size={11} color="#aaa" />;
const room = (at: Point) => <Sheet key={`room ${at}`} size={3} at={at} color="blue" roughness={0.5} />;
const desk = (at: Point) => <Sheet key={`desk ${at}`} size={1.5} at={at} color="red" />;
const Whole = ({ children }: { children: ReactNode }): ReactNode => children;

test.for<[string, (LOD: Wrapper) => ReactNode]>([
  [
    'in one model',
    (LOD) => (
      <LOD>
        {slab}
        {CELLS.map(room)}
        {CELLS.map(desk)}
      </LOD>
    ),
  ],
  [
    'made room by room',
    (LOD) => (
      <LOD>
        {slab}
        {CELLS.flatMap((at) => [room(at), desk(at)])}
      </LOD>
    ),
  ],
  [
    'each in a component',
    (LOD) => [slab, ...CELLS.flatMap((at) => [room(at), desk(at)])].map((sheet, at) => <LOD key={at}>{sheet}</LOD>),
  ],
  [
    'with the rooms outside the kit',
    (LOD) => (
      <>
        <LOD>{slab}</LOD>
        {CELLS.map(room)}
        <LOD>{CELLS.map(desk)}</LOD>
      </>
    ),
  ],
  [
    'with only the rooms in the kit',
    (LOD) => (
      <Whole>
        {slab}
        <LOD>{CELLS.map(room)}</LOD>
        {CELLS.map(desk)}
      </Whole>
    ),
  ],
  [
    'as instances',
    (LOD) => (
      <>
        <LOD>{slab}</LOD>
        <LOD instances={CELLS.map((position) => ({ position }))}>
          {room([0, 0, 0])}
          {desk([0, 0, 0])}
        </LOD>
      </>
    ),
  ],
  [
    'on a solid slab',
    (LOD) => (
      <LOD>
        <mesh position-z={-0.5}>
          <boxGeometry args={[11, 11, 1]} />
          <meshStandardMaterial color="#aaa" />
        </mesh>
        {CELLS.map(room)}
        {CELLS.map(desk)}
      </LOD>
    ),
  ],
])('rooms and desks in the plane of their slab all show, %s', async ([, plan]) => {
  const { world, actual, expected } = await drawBothWays(PLAN_VIEW, (LOD) => (
    <>
      <ambientLight intensity={2.5} />
      {plan(LOD)}
    </>
  ));
  expect([world.stage.countPixels(isBlue), world.stage.countPixels(isRed)]).toEqual([
    9 * (24 * 24 - 12 * 12),
    9 * 12 * 12,
  ]);
  expect(countChanged(actual, expected)).toBe(0);
});

test('a slab that is made after its rooms covers them, as in three', async () => {
  const { world, actual, expected } = await drawBothWays(PLAN_VIEW, (LOD) => (
    <>
      <ambientLight intensity={2.5} />
      <LOD>
        {CELLS.map(room)}
        {slab}
      </LOD>
    </>
  ));
  expect([world.stage.countPixels(isBlue), countChanged(actual, expected)]).toEqual([0, 0]);
});

test('hundreds of rooms, each in its own colour, take one draw with their slab', async () => {
  const rooms = Array.from({ length: 400 }, (_none, at) => (
    <Sheet
      key={at}
      size={0.5}
      at={[(at % 20) / 2 - 5, Math.floor(at / 20) / 2 - 5, 0]}
      color={`hsl(${at}, 80%, 50%)`}
    />
  ));
  const world = await openWorld(PLAN_VIEW, { pixelError: 0 });
  const expected = await world.plain(
    <>
      <Lights />
      {slab}
      {rooms}
    </>,
  );
  await world.show(
    <>
      <Lights />
      <ScreenLOD>
        {slab}
        {rooms}
      </ScreenLOD>
    </>,
  );
  expect([world.stage.drawn.draws, countChanged(world.stage.pixels(), expected)]).toEqual([1, 0]);
});

test('edge lines show on boxes that are seen face on', async () => {
  const edges = new THREE.EdgesGeometry(new THREE.BoxGeometry(2.3, 2.3, 2.3));
  const { actual, expected } = await drawBothWays(PLAN_VIEW, (LOD) => (
    <LOD>
      {CELLS.map((position, at) => (
        <mesh key={at} position={position}>
          <boxGeometry args={[2.3, 2.3, 2.3]} />
          <meshBasicMaterial color="#888" />
          <lineSegments geometry={edges}>
            <lineBasicMaterial color="red" />
          </lineSegments>
        </mesh>
      ))}
    </LOD>
  ));
  expect(countChanged(actual, expected)).toBe(0);
});

test.for(['in the model', 'outside the kit'])(
  'a half-clear copy over its original, %s, has no speckle',
  async (where) => {
    const view: TestStageOptions = { width: 160, height: 160, camera: { fov: 50, position: [3.1, 2.7, 6.3] } };
    const shape = new THREE.IcosahedronGeometry(2, 0);
    const pose = { geometry: shape, position: [0.37, 0.11, -0.29] as Point, rotation: [0.3, 0.7, 0.1] as Point };
    const highlight = (
      <mesh {...pose}>
        <meshBasicMaterial color="red" transparent opacity={0.5} />
      </mesh>
    );
    const { actual, expected } = await drawBothWays(view, (LOD) => (
      <>
        <LOD>
          <mesh position-x={-30}>
            <boxGeometry />
            <meshBasicMaterial />
          </mesh>
          <mesh {...pose}>
            <meshBasicMaterial />
          </mesh>
          {where === 'in the model' && highlight}
        </LOD>
        {where === 'outside the kit' && highlight}
      </>
    ));
    expect(countChanged(actual, expected)).toBeLessThan(0.002 * countLit(expected));
  },
);

test.for([6, 513])(
  'two kinds of pane, %i of each and interleaved, blend in order, and round a pane outside the kit',
  async (count) => {
    // Stacks of six panes.
    const place = (offset: number) =>
      Array.from({ length: count }, (_none, at) => {
        const stack = Math.floor(at / 3);
        return {
          position: [0.8 * (stack % 14) - 5.5, 0.8 * Math.floor(stack / 14) - 5.5, 2 * (at % 3) + offset] as Point,
        };
      });
    const pane = (color: string, size: number, side: THREE.Side) => (
      <mesh>
        <planeGeometry args={[size, size]} />
        <meshBasicMaterial color={color} transparent opacity={0.6} side={side} />
      </mesh>
    );
    const { world, actual, expected } = await drawBothWays(PLAN_VIEW, (LOD) => (
      <>
        <LOD instances={place(0)}>{pane('red', 0.75, THREE.FrontSide)}</LOD>
        <LOD instances={place(1)}>{pane('blue', 0.5, THREE.DoubleSide)}</LOD>
        <group position-z={2.5}>{pane('lime', 12, THREE.FrontSide)}</group>
      </>
    ));
    expect(countChanged(actual, expected)).toBe(0);
    expect(world.stage.drawn.draws).toBeLessThanOrEqual(10);
  },
);

test('small tinted glass shows on a transparent canvas, before a wall and before nothing', async () => {
  const instances = Array.from({ length: 24 }, (_none, at) => ({
    position: [(at % 6) * 3 - 7.5, Math.floor(at / 6) * 3 - 4.5, 0] as Point,
  }));
  const { actual, expected } = await drawBothWays(
    { ...CLOSE_VIEW, gl: { alpha: true }, camera: { fov: 50, position: [0, 0, 20] } },
    (LOD) => (
      <>
        <Lights />
        <LOD instances={instances}>
          <mesh>
            <boxGeometry args={[2, 2, 0.05]} />
            <meshPhysicalMaterial color="#ffc080" transmission={1} roughness={0.05} />
          </mesh>
        </LOD>
        <LOD>
          <mesh position={[-6, 0, -2]}>
            <boxGeometry args={[12, 14, 0.2]} />
            <meshStandardMaterial color="#ccc" />
          </mesh>
        </LOD>
      </>
    ),
  );
  expectSamePicture(actual, expected);
});

test('small two-sided glass vessels, one behind another, are as bright as in three', async () => {
  const instances = Array.from({ length: 36 }, (_none, at) => ({
    position: [(at % 6) * 3 - 7.5, (Math.floor(at / 6) % 2) * 4 - 2, -2 * Math.floor(at / 12)] as Point,
  }));
  const { world, actual, expected } = await drawBothWays(
    { width: 160, height: 120, camera: { fov: 50, position: [0, 0, 25] } },
    (LOD) => (
      <>
        <color attach="background" args={['#ddd']} />
        <Lights />
        <LOD instances={instances}>
          <mesh>
            <cylinderGeometry args={[1, 1, 2, 24]} />
            <meshPhysicalMaterial color="#90d0b0" transmission={1} roughness={0.05} side={THREE.DoubleSide} />
          </mesh>
        </LOD>
      </>
    ),
  );
  // Of the frame, since the background is lit too. Their levels may change a few pixels, and their source none.
  expectSamePicture(actual, expected, 0.005);
  world.store.getState().configure({ pixelError: 0 });
  await world.settle();
  expectSamePicture(world.stage.pixels(), expected);
});

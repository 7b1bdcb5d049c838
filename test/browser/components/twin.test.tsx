import * as Drei from '@react-three/drei';
import { createPortal } from '@react-three/fiber';
import { LODPart, ScreenLOD, type LODEvent, type LODGroup, type ScreenLODProps } from 'r3f-lod';
import { listLevels } from 'r3f-lod/debug';
import { Fragment, type ReactNode } from 'react';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { expect, test } from 'vitest';
import type { Picture } from '../../support/stage';
import { Host } from '../stream/host';
import { createArm, createSheet } from './skinned';
import { createPlant, Lights } from './subjects';
import { expectSamePicture, isBlue, isRed, openWorld, PLAN_VIEW, refTo } from './world-stage';

const lit = (children: ReactNode): ReactNode => (
  <>
    <Lights />
    {children}
  </>
);

/** Four storeys of modelled sills, 16 m across, with a valve on the front of the top one. */
function createBuilding(): THREE.Group {
  const material = new THREE.MeshLambertMaterial();
  const sills = Array.from({ length: 72 }, (_none, at) =>
    new THREE.BoxGeometry(0.3, 0.3, 16.1).translate((at % 24) / 1.5 - 7.6, Math.floor(at / 24) - 1, 0),
  );
  const walls = mergeGeometries([new THREE.BoxGeometry(16, 4, 16), ...sills]);
  const storeys = [0, 1, 2, 3].map((at) =>
    Object.assign(new THREE.Mesh(walls, material), { name: `storey ${at}` }).translateY(4 * at - 6),
  );
  const valve = Object.assign(new THREE.Mesh(new THREE.SphereGeometry(1.5), material), { name: 'valve' });
  return new THREE.Group().add(...storeys, valve.translateY(6).translateZ(8));
}

test('in a far, baked building, one red valve shows red and one hidden storey is gone, in the next frame', async () => {
  const world = await openWorld({ ...PLAN_VIEW, camera: { zoom: 1.5, position: [0, 0, 50] } });
  const [ref, clicks] = [refTo<LODGroup>(), [] as unknown[]];
  const onClick = ({ part }: LODEvent<MouseEvent>): unknown => clicks.push(part?.id);
  await world.show(lit(<ScreenLOD ref={ref} object={createBuilding()} onClick={onClick} />));
  const baked = world.stage.drawn.triangles;
  expect(listLevels(ref.current)[world.stats.objectsByLevel.length - 1].kind).toMatch(/proxy|impostor/);

  ref.current.setPart('valve', { color: 'red' });
  await world.frame();
  expect(isRed(...world.stage.colorAt(48, 39))).toBe(true);
  ref.current.setPart('storey 1', { visible: false });
  await world.frame();
  expect(world.stage.colorAt(48, 51)).toEqual([0, 0, 0]);
  for (const y of [51, 57]) world.stage.pointer('click', 49, y);
  expect(new Set(clicks)).toEqual(new Set(['storey 0']));

  for (const id of ['valve', 'storey 1']) ref.current.setPart(id, null);
  await world.settle();
  expect([world.stage.countPixels(isRed), world.stage.drawn.triangles]).toEqual([0, baked]);
});

test('a solid pump shows and takes clicks inside a ghosted hall', async () => {
  const world = await openWorld(PLAN_VIEW);
  const create = (): THREE.Group => {
    const { pump } = createPlant();
    const hall = new THREE.Mesh(new THREE.BoxGeometry(10, 6, 6), new THREE.MeshStandardMaterial({ color: 'yellow' }));
    return new THREE.Group().add(Object.assign(hall, { name: 'hall' }).add(pump));
  };
  const ghosted = create();
  Object.assign((ghosted.children[0] as THREE.Mesh).material, { transparent: true, opacity: 0.2 });
  const expected = await world.plain(lit(<primitive object={ghosted} />));
  const clicks: unknown[] = [];
  const parts = { hall: { opacity: 0.2, pickable: false }, pump: { opacity: 1, pickable: true } };
  await world.show(lit(<ScreenLOD object={create()} parts={parts} onClick={(e) => clicks.push(e.part?.extras)} />));
  expectSamePicture(world.stage.pixels(), expected, 0.01);
  for (const x of [25, 70]) world.stage.pointer('click', x, 47);
  expect(clicks).toEqual([{ tag: 'T-0' }]);
});

test('hover follows from part to part, and a shared colour object may be reused between calls', async () => {
  const world = await openWorld(PLAN_VIEW);
  const [ref, log, color] = [refTo<LODGroup>(), [] as string[], new THREE.Color()];
  const note = (name: string) => (event: LODEvent<PointerEvent>) => log.push(`${name} ${event.part?.id}`);
  const handlers = { onPointerOver: note('over'), onPointerOut: note('out') };
  await world.show(lit(<ScreenLOD ref={ref} object={createPlant().plant} {...handlers} />));
  for (const x of [24, 26, 47, 49, 73, 90]) world.stage.pointer('pointermove', x, 47);
  expect(log).toEqual(['pump', 'valve', 'tank'].flatMap((id) => [`over ${id}`, `out ${id}`]));
  ref.current.setPart('pump', { color: color.set('red') });
  ref.current.setPart('tank', { color: color.set('blue') });
  await world.frame();
  expect([isRed(...world.stage.colorAt(24, 48)), isBlue(...world.stage.colorAt(72, 48))]).toEqual([true, true]);
});

test.each([{ logarithmicDepthBuffer: true }, { reversedDepthBuffer: true }])(
  'styled parts, glass and figures lie in the right order with %o',
  async (gl) => {
    const world = await openWorld({ width: 96, height: 96, gl, camera: { fov: 50, position: [2, 1, 10] } });
    const create = (isStyled: boolean): THREE.Group => {
      const { plant, pump, valve } = createPlant();
      if (isStyled) pump.material.color.set('blue');
      if (isStyled) Object.assign(valve.material, { transparent: true, opacity: 0.5 });
      return plant.add(createArm().translateX(-3.5).translateZ(-0.7));
    };
    const expected = await world.plain(lit(<primitive object={create(true)} />));
    await world.show(
      lit(<ScreenLOD object={create(false)} parts={{ pump: { color: 'blue' }, valve: { opacity: 0.5 } }} />),
    );
    expectSamePicture(world.stage.pixels(), expected, 0.03);
  },
);

test.each(['children', 'instances'])('an outline follows a part that bends, bulges and moves, as %s', async (way) => {
  const world = await openWorld(
    { ...PLAN_VIEW, width: 192, camera: { zoom: 8, position: [0, 20, 50] } },
    { pixelError: 0 },
  );
  const [arm, sheet, { tank }, part] = [createArm(), createSheet(), createPlant(), refTo<THREE.Mesh>()];
  const machine = Object.assign(new THREE.Group(), { name: 'machine' }).add(
    arm,
    sheet.translateX(-5),
    tank.translateX(5),
  );
  const model = new THREE.Group().add(machine.translateY(-1).rotateZ(0.1));
  const onLeft: ScreenLODProps =
    way === 'instances' ? { instances: [{ position: [-1, 0, 0] }] } : { position: [-1, 0, 0] };
  await world.show(
    <ScreenLOD object={way === 'children' ? undefined : model} {...onLeft}>
      {way === 'children' && <primitive object={model} />}
      <LODPart id="machine" ref={part}>
        <Drei.Outlines thickness={2} color="white" />
      </LODPart>
    </ScreenLOD>,
  );
  await world.stage.stepUntil(() => 'skinIndex' in part.current.geometry.attributes);
  await world.settle();
  arm.elbow.rotation.z = Math.PI / 2;
  tank.position.y = 3;
  await world.frame();
  sheet.morphTargetInfluences![0] = 1;
  const actual = await world.frame();

  const outlined = [arm, sheet, tank].map((mesh) => (
    <Fragment key={mesh.id}>{createPortal(<Drei.Outlines thickness={2} color="white" />, mesh)}</Fragment>
  ));
  const expected = await world.plain(
    <primitive object={model} position-x={-1}>
      {outlined}
    </primitive>,
  );
  expectSamePicture(actual, expected, 0.05);
});

test('getPartBounds follows a part that moves, and a geometry that is edited', async () => {
  const world = await openWorld(PLAN_VIEW);
  const [{ plant, tank }, ref] = [createPlant(), refTo<LODGroup>()];
  await world.show(<ScreenLOD ref={ref} object={plant} position-y={1} />);
  expect(ref.current.getPartBounds('tank').max.y).toBeCloseTo(2);
  tank.position.y = 2;
  await world.frame();
  expect(ref.current.getPartBounds('tank').max.y).toBeCloseTo(4);
  tank.geometry.attributes.position.setY(0, 3).needsUpdate = true;
  await world.frame();
  expect(ref.current.getPartBounds('tank').max.y).toBeCloseTo(6);
});

test('a bolt in an OBJ file at survey coordinates looks as it does at the origin, once the command has built it', async () => {
  const world = await openWorld(
    { width: 192, height: 192, camera: { fov: 50, near: 0.001, far: 10 } },
    { pixelError: 0 },
  );
  const { index, attributes } = new THREE.CylinderGeometry(0.003, 0.003, 0.01, 6).rotateZ(0.5);
  const hits: THREE.Vector3[] = [];
  const pictureAt = async (place: THREE.Vector3): Promise<Picture> => {
    const lines = Array.from({ length: attributes.position.count }, (_none, at) => {
      const point = new THREE.Vector3().fromBufferAttribute(attributes.position, at).add(place);
      return `v ${point
        .toArray()
        .map((value) => value.toFixed(6))
        .join(' ')}`;
    });
    for (let at = 0; at < index!.count; at += 3)
      lines.push(`f ${[0, 1, 2].map((corner) => index!.getX(at + corner) + 1).join(' ')}`);
    const host = await (await Host.open(null)).write({ 'bolt.obj': `o bolt\n${lines.join('\n')}\n` });
    await host.build('bolt.obj');
    world.stage.camera.position.copy(place).z += 0.02;
    await world.show(lit(<ScreenLOD src={host.src} onClick={({ point }) => hits.push(point.sub(place))} />));
    world.stage.pointer('click', 100, 90);
    return world.stage.pixels();
  };
  const expected = await pictureAt(new THREE.Vector3());
  expectSamePicture(await pictureAt(new THREE.Vector3(500_000.123, 0, 5_000_000.456)), expected);
  expect(hits[1].distanceTo(hits[0])).toBeLessThan(1e-4);
  expect(world.errors).toEqual([]);
});

test('a click on a tileset says how far off its point may be, which is 0 once the source has come', async () => {
  const { src } = await Host.open('yard');
  const world = await openWorld({ ...PLAN_VIEW, camera: { zoom: 4, position: [0, 0, 50] } });
  const clicks: { miss: number; pointError: number }[] = [];
  // The yard's tank is a ball of radius 1.2 round (1.5, 1, 0), here at twice the size.
  const onClick = ({ point, pointError }: LODEvent<MouseEvent>): unknown =>
    clicks.push({ miss: Math.abs(point.distanceTo(new THREE.Vector3(3, 2, 0)) - 2.4), pointError });
  for (const pixelError of [4, 0]) {
    await world.show(<ScreenLOD src={src} scale={2} pixelError={pixelError} onClick={onClick} />);
    world.stage.pointer('click', 62, 38);
  }
  const [coarse, exact] = [clicks[0], clicks.at(-1)!];
  expect(coarse.miss).toBeGreaterThan(exact.miss);
  expect(coarse.miss).toBeLessThan(coarse.pointError);
  expect(exact).toEqual({ miss: expect.closeTo(0, 1), pointError: 0 });
});

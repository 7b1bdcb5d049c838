import { ScreenLOD, type LODEvent, type LODGroup, type LODInstance } from 'r3f-lod';
import type { ReactNode } from 'react';
import * as THREE from 'three';
import { expect, test, vi } from 'vitest';
import { createRandom } from '../../../scenes/random';
import { Asset, createPlant, Cube, levelMesh, Lights } from './subjects';
import { isBlue, isRed, openWorld, PLAN_VIEW, refTo } from './world-stage';

/** Handlers that write down what they are told. */
function listen(): { log: string[]; handlers: Record<string, (event: LODEvent<never>) => void> } {
  const log: string[] = [];
  const note = (name: string) => (event: LODEvent<never>) =>
    void log.push([name, event.instanceId, event.part?.id].filter((word) => word !== undefined).join(' '));
  return { log, handlers: { onPointerOver: note('over'), onPointerOut: note('out'), onClick: note('click') } };
}

test('only the level that shows is hit, and one click in mid-fade is one event', async () => {
  const world = await openWorld(PLAN_VIEW, { fadeDuration: 1 });
  const [onClick, onBoxClick] = [vi.fn(), vi.fn()];
  const at = (level: number): ReactNode => (
    <ScreenLOD distances={[0, 1]} forceLevel={level} onClick={onClick}>
      <mesh>
        <sphereGeometry args={[2]} />
      </mesh>
      <Cube size={4} onClick={onBoxClick} />
    </ScreenLOD>
  );
  await world.show(at(0));
  world.stage.pointer('click', 62, 61);
  expect([onClick.mock.calls.length, onBoxClick.mock.calls.length]).toEqual([0, 0]);
  await world.mount(at(1));
  for (let frame = 0; frame < 5; frame++) await world.frame(0.1);
  world.stage.pointer('click', 50, 47);
  expect([onClick.mock.calls.length, onBoxClick.mock.calls.length]).toEqual([1, 1]);
});

test.each(['children', 'object'])(
  'hover stays on an instance of %s while others go and come, and levels switch',
  async (way) => {
    const world = await openWorld(PLAN_VIEW);
    const { log, handlers } = listen();
    const { plant } = createPlant();
    const model = way === 'object' ? { object: plant } : { children: <primitive object={plant} /> };
    const [a, b] = ['A', 'B'].map((id, at): LODInstance => ({ id, position: [0, 3 * (at - 1), 0] }));
    const crowd = Array.from({ length: 1100 }, (_none, at): LODInstance => ({
      id: `c${at}`,
      position: [at * 10, 100, 0],
    }));
    let x = 46;
    for (const [instances, forceLevel] of [
      [[a, b], 0],
      [[b], 0],
      [[b], 1],
      [[...crowd, b], 1],
    ] as const) {
      await world.show(<ScreenLOD {...model} instances={instances} forceLevel={forceLevel} {...handlers} />);
      world.stage.pointer('pointermove', x++, 47);
    }
    world.stage.pointer('click', x, 47);
    world.stage.pointer('pointermove', 73, 47);
    expect(log).toEqual(['over B valve', 'click B valve', 'out B valve', 'over B tank']);
  },
);

test('a vehicle that is added and moved by ref is drawn and hit in that frame, and not where it was', async () => {
  const world = await openWorld(PLAN_VIEW);
  const { log, handlers } = listen();
  const [fleet, single] = [refTo<LODGroup>(), refTo<LODGroup>()];
  const scene = (instances: LODInstance[]): ReactNode => (
    <>
      <Asset ref={fleet} instances={instances} {...handlers} />
      <Asset ref={single} position-y={3} {...handlers} />
    </>
  );
  await world.show(scene([]));
  await world.show(scene([{ id: 'van', position: [0, 0, 0] }]));
  fleet.current.setInstance('van', { position: [1000, 0, 0] });
  single.current.position.x = 1000;
  for (const [x, pixels] of [
    [1000, 512],
    [0, 0],
  ]) {
    world.stage.camera.position.x = x;
    await world.frame();
    expect(world.stage.countPixels()).toBe(pixels);
    for (const y of [47, 23]) world.stage.pointer('click', 50, y);
  }
  expect(log).toEqual(['click van', 'click']);
});

test('what setInstance has set outlasts a render, until that instance is given anew', async () => {
  const world = await openWorld(PLAN_VIEW);
  const ref = refTo<LODGroup>();
  const scene = (y: number, ...others: LODInstance[]): ReactNode => (
    <Asset ref={ref} forceLevel={2} instances={[...others, { id: 'van', position: [0, y, 0] }]} />
  );
  await world.show(scene(0));
  ref.current.setInstance('van', { position: [3, 0, 0], scale: 2, color: 'red' });
  await world.frame();
  expect(world.stage.countPixels(isRed)).toBe(1024);
  await world.show(scene(0, { id: 'bus', position: [-3, 0, 0] }));
  expect([world.stage.countPixels(isRed), world.stage.countPixels(isBlue)]).toEqual([1024, 256]);
  ref.current.setInstance('van', { color: null });
  await world.frame();
  expect(world.stage.countPixels(isBlue)).toBe(1280);
  await world.show(scene(1));
  expect(world.stage.countPixels()).toBe(256);
});

test.each(['global', 'material'])('what a %s plane lays open shows at any level, and takes the click', async (kind) => {
  const world = await openWorld(PLAN_VIEW);
  const { log, handlers } = listen();
  const { plant, pump, valve, tank } = createPlant();
  valve.material.color.set('red');
  tank.position.set(0, 0, 10);
  tank.scale.setScalar(4);
  world.stage.renderer.localClippingEnabled = true;
  const planes = [new THREE.Plane(new THREE.Vector3(0, 0, -1), 3)];
  for (const holder of kind === 'global' ? [world.stage.renderer] : [pump.material, valve.material, tank.material]) {
    holder.clippingPlanes = planes;
  }
  for (const forceLevel of ['finest', 'coarsest'] as const) {
    await world.show(
      <>
        <Lights />
        <ScreenLOD object={plant} forceLevel={forceLevel} {...handlers} />
      </>,
    );
    world.stage.pointer('click', 49, 47);
    expect(isRed(...world.stage.colorAt())).toBe(true);
  }
  expect(log).toEqual(['click valve', 'click valve']);
});

test('points lie on the source surface at any level, before and after a ray tree is built', async () => {
  const world = await openWorld(PLAN_VIEW);
  const radii: number[] = [];
  const object = new THREE.Mesh(new THREE.SphereGeometry(4, 80, 40));
  await world.show(
    <ScreenLOD
      object={object}
      forceLevel="coarsest"
      onClick={({ point, pointError }) => radii.push(point.length() + pointError)}
    />,
  );
  world.stage.pointer('click', 55, 40);
  await world.settle();
  world.stage.pointer('click', 55, 40);
  expect(radii).toEqual([expect.closeTo(4, 1), expect.closeTo(radii[0], 6)]);
});

test('rays meet what they meet in plain three, whatever the sides, groups, range and layout of a mesh', async () => {
  const world = await openWorld();
  const knot = (): THREE.BufferGeometry => new THREE.TorusKnotGeometry(1, 0.4, 40, 6);
  const paint = (side: THREE.Side): THREE.Material => new THREE.MeshBasicMaterial({ side });
  const [grouped, ranged] = [knot(), knot()];
  grouped.addGroup(30, 600, 1);
  grouped.addGroup(900, 300, 0);
  ranged.setDrawRange(300, 600);
  const model = new THREE.Group().add(
    new THREE.Mesh(knot().toNonIndexed(), paint(THREE.BackSide)),
    new THREE.Mesh(grouped, [paint(THREE.DoubleSide), paint(THREE.FrontSide)]).translateX(1),
    new THREE.Mesh(ranged, paint(THREE.FrontSide)).translateY(1).rotateX(1),
    new THREE.Mesh(new THREE.PlaneGeometry(4, 4, 8, 8), paint(THREE.DoubleSide)),
  );
  model.children[0].scale.set(-1, 2, 1);
  const ref = refTo<LODGroup>();
  await world.show(<ScreenLOD ref={ref} object={model} />);
  model.updateMatrixWorld();
  const random = createRandom(1);
  const somewhere = (reach: number): THREE.Vector3 =>
    new THREE.Vector3().fromArray([0, 1, 2].map(() => random.between(-reach, reach)));
  let hitCount = 0;
  for (let ray = 0; ray < 300; ray++) {
    const origin = somewhere(3);
    const direction = ray % 3 ? somewhere(1).sub(origin).normalize() : new THREE.Vector3(0, 0, -1);
    const raycaster = new THREE.Raycaster(origin, direction, 0.5, 5);
    const [actual, expected] = [ref.current, model].map((object) =>
      raycaster.intersectObject(object).map(({ distance, faceIndex, face, uv }) => {
        return [distance.toFixed(4), faceIndex, face!.materialIndex, uv!.x.toFixed(4)];
      }),
    );
    expect(actual).toEqual(expected);
    hitCount += expected.length;
  }
  expect(hitCount).toBeGreaterThan(300);
});

test('hidden and unpickable things let events through, and a ghost takes them', async () => {
  const world = await openWorld(PLAN_VIEW);
  const { log, handlers } = listen();
  const { plant } = createPlant();
  const clickAll = async (props: object): Promise<string[]> => {
    await world.show(<ScreenLOD object={plant} {...handlers} {...props} />);
    for (const x of [25, 49, 73]) world.stage.pointer('click', x, 47);
    return log.splice(0);
  };
  expect(
    await clickAll({ parts: { pump: { visible: false }, valve: { opacity: 0.2 }, tank: { pickable: false } } }),
  ).toEqual(['click valve']);
  expect(await clickAll({ pickable: false, opacity: 0.2, parts: { pump: { pickable: true } } })).toEqual([
    'click pump',
  ]);
  expect(await clickAll({ visible: false })).toEqual([]);
});

test.each(['children', 'instances', 'names'])(
  'hover does not flicker on a switch of levels authored as %s',
  async (way) => {
    const world = await openWorld(PLAN_VIEW);
    const { log, handlers } = listen();
    const colors: string[] = [];
    const onPointerMove = ({ object }: LODEvent): number =>
      colors.push((object as THREE.Mesh<never, THREE.MeshBasicMaterial>).material.color.getHexString());
    const crate = new THREE.Group().add(
      ...[0, 1].map((level) => Object.assign(levelMesh(level), { name: `crate_LOD${level}` })),
    );
    const instances = way === 'instances' ? ([{ position: [0, 0, 0] }] as const) : undefined;
    for (const forceLevel of [0, 1]) {
      const props = { forceLevel, onPointerMove, ...handlers };
      await world.show(
        way === 'names' ? <ScreenLOD object={crate} {...props} /> : <Asset instances={instances} {...props} />,
      );
      world.stage.pointer('pointermove', 50 + forceLevel, 47);
    }
    expect(log).toEqual([expect.stringMatching(/^over/)]);
    expect(colors).toEqual(['ff0000', '00ff00']);
  },
);

import { ScreenLOD, type LODEvent, type LODGroup, type LODModelInfo, type ScreenLODProps } from 'r3f-lod';
import type { ReactNode } from 'react';
import { Vector3, type Group, type Mesh, type MeshStandardMaterial } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test, vi } from 'vitest';
import type { TestStageOptions } from '../../support/stage';
import { expectSamePicture, isRed, openWorld, refTo, type WorldStage } from '../components/world-stage';
import { Host } from './host';

/** 20 pixels to a unit, with the origin in the middle. */
const VIEW: TestStageOptions = {
  width: 256,
  height: 192,
  orthographic: true,
  camera: { zoom: 20, position: [0, 0, 50] },
};
const pixelOf = (x: number, y: number): [number, number] => [128 + 20 * x, 96 - 20 * y];

const lit = (children: ReactNode): ReactNode => (
  <>
    <ambientLight intensity={1} />
    <directionalLight position={[1, 2, 3]} intensity={2} castShadow />
    {children}
  </>
);

async function loadYard({ origin }: Host): Promise<Group> {
  return (await new GLTFLoader().loadAsync(`${origin}/yard0.glb`)).scene;
}

function materialOf(yard: Group, name: string): MeshStandardMaterial {
  const mesh = yard.getObjectByName(name) as Mesh<never, MeshStandardMaterial>;
  return (mesh.material = mesh.material.clone());
}

function zoom({ stage }: WorldStage, pixelsPerUnit: number): void {
  stage.camera.zoom = pixelsPerUnit;
  stage.camera.updateProjectionMatrix();
}

test("the command's tileset looks like its source, from near and from far", async () => {
  const host = await Host.open('yard');
  const world = await openWorld({ ...VIEW, gl: { antialias: true } });
  const yard = await loadYard(host);
  const triangles: number[] = [];
  for (const [pixelsPerUnit, share] of [
    [40, 0.05],
    [18, 0.12],
    [3, 0.2],
  ]) {
    zoom(world, pixelsPerUnit);
    const expected = await world.plain(lit(<primitive object={yard} />));
    await world.show(lit(<ScreenLOD src={host.src} />));
    await world.stage.save(`tileset-yard-${pixelsPerUnit}`);
    expectSamePicture(world.stage.pixels(), expected, share);
    triangles.push(world.stats.triangles);
  }
  expect(triangles[2]).toBeLessThan(triangles[0] / 2);
  expect(world.errors).toEqual([]);
  expect((await host.requests()).some(({ path }) => path.endsWith('.bake'))).toBe(true);
});

test('a tileset with KTX2 textures looks like its source', async () => {
  const host = await Host.open('ktx2Yard');
  const world = await openWorld(VIEW, { pixelError: 0 });
  const expected = await world.plain(lit(<primitive object={await loadYard(host)} />));
  await world.show(lit(<ScreenLOD src={host.src} />));
  expect(world.errors).toEqual([]);
  expectSamePicture(world.stage.pixels(), expected, 0.01);
});

test('a tileset at survey coordinates is drawn as exactly as one at the origin', async () => {
  const [near, far] = [await Host.open('yard'), await Host.open('farYards')];
  const world = await openWorld(VIEW, { pixelError: 0 });
  const expected = await world.plain(lit(<primitive object={await loadYard(near)} />));
  const clicks: unknown[] = [];
  for (const x of [4_000_000, 4_050_000]) {
    world.stage.camera.position.x = x;
    await world.show(
      lit(<ScreenLOD src={far.src} onClick={({ part }) => clicks.push(`${part?.parent?.id} ${part?.id}`)} />),
    );
    expectSamePicture(world.stage.pixels(), expected, 0.005);
    for (const [left, up] of [
      [1.5, 1],
      [-5, -2],
    ])
      world.stage.pointer('click', ...pixelOf(left, up));
  }
  expect(clicks).toEqual(['yard0.glb tank', 'yard0.glb post 0', 'yard1.glb tank', 'yard1.glb post 0']);
});

test('instances are placed and coloured, and cast shadows', async () => {
  const host = await Host.open('yard');
  const world = await openWorld({ ...VIEW, shadows: 'percentage' }, { pixelError: 0.5 });
  const wall = (
    <mesh position-z={-1} receiveShadow>
      <planeGeometry args={[9, 9]} />
      <meshStandardMaterial />
    </mesh>
  );
  const yards = [await loadYard(host), await loadYard(host)];
  yards.forEach((yard, copy) =>
    yard.traverse((object) => {
      object.castShadow = true;
      if (copy === 1) (object as Mesh<never, MeshStandardMaterial>).material?.color.set('red');
    }),
  );
  const poses = [2.5, -1.5].map((y) => ({ position: [0, y, 0] as const, scale: 0.5 }));
  const expected = await world.plain(
    lit(
      [wall, ...yards.map((yard, copy) => <primitive object={yard} {...poses[copy]} />)].map((child, key) => (
        <group key={key}>{child}</group>
      )),
    ),
  );
  await world.show(
    lit(
      <>
        {wall}
        <ScreenLOD src={host.src} castShadow instances={[poses[0], { ...poses[1], color: 'red' }]} />
      </>,
    ),
  );
  await world.stage.save('tileset-instances');
  expect(world.stage.drawn.shadowTriangles).toBeGreaterThan(0);
  expectSamePicture(world.stage.pixels(), expected, 0.03);
});

test('part styles hold at every level, also for repeated parts and for those set before anything has loaded', async () => {
  const host = await Host.open('yard');
  const world = await openWorld(VIEW);
  const yard = await loadYard(host);
  for (const name of ['pump', 'post_3']) materialOf(yard, name).color.set('red');
  Object.assign(materialOf(yard, 'valve'), { transparent: true, opacity: 0.4, depthWrite: false });
  for (const name of ['house', 'post_5']) yard.getObjectByName(name)!.visible = false;
  const expected = await world.plain(lit(<primitive object={yard} />));
  const parts = {
    pump: { color: 'red' },
    'post 3': { color: 'red' },
    valve: { opacity: 0.4 },
    house: { visible: false },
    'post 5': { visible: false },
  };
  const ref = refTo<LODGroup>();
  const at = (forceLevel: ScreenLODProps['forceLevel']): ReactNode =>
    lit(<ScreenLOD ref={ref} src={host.src} parts={parts} forceLevel={forceLevel} />);

  await world.show(at('coarsest'));
  expect(world.stage.colorAt(...pixelOf(4.5, 1))).toEqual([0, 0, 0]);
  expect(world.stage.countPixels(isRed)).toBeGreaterThan(100);
  await world.show(at(undefined));
  await world.stage.save('tileset-parts');
  expectSamePicture(world.stage.pixels(), expected, 0.05);
  expect(isRed(...world.stage.colorAt(...pixelOf(-3.5, -2)))).toBe(true);
  expect(world.stage.colorAt(...pixelOf(-2.5, -2))).toEqual([0, 0, 0]);

  for (const id of Object.keys(parts)) ref.current.setPart(id, null);
  await world.settle();
  const plain = world.stage.pixels();
  expectSamePicture(plain, await world.plain(lit(<primitive object={await loadYard(host)} />)), 0.12);
});

test('clicks name the part and the instance at any level, and the part table answers before the tiles do', async () => {
  const host = await Host.open('yard');
  const world = await openWorld(VIEW);
  const ref = refTo<LODGroup>();
  const onLoad = vi.fn<(model: LODModelInfo) => void>();
  const clicks: unknown[] = [];
  const onClick = (event: LODEvent<MouseEvent>): void => void clicks.push([event.part?.id, event.instanceId]);
  const props = { ref, onLoad, onClick, partKey: 'tag', parts: { '#post 1': { pickable: false } } };
  const instances = [{ id: 'north', position: [0, 1, 0] as const }];
  for (const pixelError of [8, 1, 0]) {
    await world.show(lit(<ScreenLOD src={host.src} {...props} instances={instances} pixelError={pixelError} />));
    for (const [x, y] of [
      [1.5, 2],
      [4.5, 2],
      [0, 4.5],
    ])
      world.stage.pointer('click', ...pixelOf(x, y));
    expect(clicks.splice(0)).toEqual([
      ['#tank', 'north'],
      ['#house', 'north'],
    ]);
  }
  for (const x of [-5, -4.5]) world.stage.pointer('click', ...pixelOf(x, -1));
  expect(clicks).toEqual([['#post 0', 'north']]);

  expect(onLoad).toHaveBeenCalledOnce();
  expect(onLoad.mock.calls[0][0].parts).toHaveLength(70);
  expect(onLoad.mock.calls[0][0].bounds.containsPoint(new Vector3(4.5, 1, 0))).toBe(true);
  expect(
    ref.current
      .getPartBounds('#tank')
      .getCenter(new Vector3())
      .distanceTo(new Vector3(1.5, 2, 0)),
  ).toBeLessThan(0.01);
});

test('a model whose tileset does not exist yet loads from its plain file', async () => {
  const host = await Host.open('yard');
  const world = await openWorld(VIEW, { pixelError: 0 });
  const expected = await world.plain(lit(<primitive object={await loadYard(host)} />));
  await world.mount(
    lit(<ScreenLOD src={`${host.origin}/none/tileset.json`} fallbackSrc={`${host.origin}/yard0.glb`} />),
  );
  await world.stage.stepUntil(() => world.stage.drawn.triangles > 0);
  expectSamePicture(await world.frame(), expected);
});

test('unmounting frees every geometry and texture, and stops the requests', async () => {
  const host = await Host.open('yard');
  const world = await openWorld(VIEW);
  await world.show(lit(null));
  await world.show(lit(<ScreenLOD src={host.src} />));
  await world.show(lit(null));
  const before = { ...world.stage.renderer.info.memory };
  await world.show(lit(<ScreenLOD src={host.src} parts={{ pump: { color: 'red' } }} />));
  expect(world.stage.renderer.info.memory.geometries).toBeGreaterThan(before.geometries);

  await host.setRules({ delayMs: 3000 });
  await world.mount(lit(<ScreenLOD src={host.src} pixelError={0} />));
  await host.forgetRequests();
  await world.stage.stepUntil(() => !!world.stats.streaming?.loading);
  await world.show(lit(null));
  expect(world.stage.renderer.info.memory).toEqual(before);
  expect(before.geometries).toBeLessThanOrEqual(1);
  expect(world.stats.streaming).toBeNull();
  await new Promise((resolve) => setTimeout(resolve, 3200));
  expect((await host.requests()).filter(({ endedAtMs }) => endedAtMs > 0)).toEqual([]);
  expect(world.errors).toEqual([]);
});

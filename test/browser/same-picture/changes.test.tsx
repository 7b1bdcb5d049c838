import { ScreenLOD, type LODGroup } from 'r3f-lod';
import { Activity, type ReactNode } from 'react';
import * as THREE from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Cube, createPlant, Lights } from '../components/subjects';
import {
  expectSamePicture,
  isGreen,
  isRed,
  openWorld,
  PLAN_VIEW,
  refTo,
  type WorldStage,
} from '../components/world-stage';
import { Host } from '../stream/host';
import { countHoles, openTown, OVERHEAD, Town } from '../stream/town';
import { countChanged, loseContext } from './both-ways';

const basic = (color: string): THREE.MeshBasicMaterial => new THREE.MeshBasicMaterial({ color });

/** What three makes of an object as it is now, on the same canvas. */
function drawPlainly({ stage }: WorldStage, object: THREE.Object3D) {
  stage.renderer.render(new THREE.Scene().add(object.clone()), stage.camera);
  return stage.pixels();
}

function createSubjects() {
  const repeater = new THREE.InstancedMesh(new THREE.BoxGeometry(), basic('white'), 3);
  for (const at of [0, 1, 2]) repeater.setMatrixAt(at, new THREE.Matrix4().setPosition(2 * at - 2, 4, 0));
  const die = new THREE.Mesh(new THREE.BoxGeometry(3, 3, 3), ['red', 'red', 'red', 'red', 'blue', 'yellow'].map(basic));
  const sheet = new THREE.Mesh(new THREE.PlaneGeometry(3, 3, 2, 2), basic('white'));
  sheet.geometry.setDrawRange(0, 12);
  return {
    repeater,
    die,
    sheet,
    root: new THREE.Group().add(repeater, die.translateX(-3).rotateZ(0.3), sheet.translateX(3)),
  };
}

test.for<[string, (subjects: ReturnType<typeof createSubjects>) => unknown]>([
  [
    'deleting an instance by swapping in the last',
    ({ repeater }) => {
      repeater.instanceMatrix.array.copyWithin(0, 32, 48);
      repeater.count--;
      repeater.instanceMatrix.needsUpdate = true;
    },
  ],
  ['a first instance colour', ({ repeater }) => repeater.setColorAt(1, new THREE.Color('red'))],
  ['a new index', ({ sheet }) => sheet.geometry.setIndex([0, 6, 8])],
  [
    'a new attribute',
    ({ sheet }) => sheet.geometry.setAttribute('position', new THREE.PlaneGeometry(2, 5, 2, 2).attributes.position),
  ],
  ['one material of a list', ({ die }) => (die.material[4] = basic('lime'))],
  ['the start of a draw range', ({ sheet }) => (sheet.geometry.drawRange.start = 12)],
  ['the material of a group', ({ die }) => (die.geometry.groups[4].materialIndex = 5)],
  ['a pivot', ({ die }) => (die.pivot = new THREE.Vector3(4, 0, 0))],
])('among 200 components, %s shows in the next frame', async ([, change]) => {
  const world = await openWorld(PLAN_VIEW, { pixelError: 0 });
  const subjects = createSubjects();
  const others = Array.from({ length: 200 }, (_none, at) => <ScreenLOD key={at} />);
  await world.show([
    others,
    <ScreenLOD key="model">
      <primitive object={subjects.root} />
    </ScreenLOD>,
    others,
  ]);
  const before = world.stage.pixels();
  change(subjects);
  const actual = await world.frame();
  expect(countChanged(actual, before)).toBeGreaterThan(20);
  expectSamePicture(actual, drawPlainly(world, subjects.root));
});

test('a texture’s own matrix reaches the bakes within a second', async () => {
  const world = await openWorld(PLAN_VIEW);
  const map = Object.assign(new THREE.DataTexture(new Uint8Array([0, 255, 0, 255, 255, 0, 0, 255]), 2, 1), {
    matrixAutoUpdate: false,
    needsUpdate: true,
  });
  const shape = new THREE.SphereGeometry(0.5, 48, 24);
  shape.attributes.uv.array.fill(0.25);
  await world.show(
    <ScreenLOD forceLevel="coarsest">
      <mesh geometry={shape}>
        <meshBasicMaterial map={map} />
      </mesh>
    </ScreenLOD>,
  );
  expect([world.stage.drawn.triangles < 30, isGreen(...world.stage.colorAt())]).toEqual([true, true]);
  map.matrix.setUvTransform(0.5, 0, 1, 1, 0, 0, 0);
  for (let frame = 0; frame < 60; frame++) world.stage.step();
  expect(isRed(...world.stage.colorAt())).toBe(true);
});

test.for(['the component', 'the world'])('what was set by ref outlasts an Activity that hides %s', async (what) => {
  const world = await openWorld(PLAN_VIEW);
  const ref = refTo<LODGroup>();
  const model = (
    <>
      <Lights />
      <ScreenLOD
        ref={ref}
        object={createPlant().plant}
        instances={[{ position: [0, 3, 0] }, { position: [0, 0, 0] }]}
      />
    </>
  );
  const show = (mode: 'visible' | 'hidden') =>
    what === 'the world'
      ? world.stage.show(<Activity mode={mode}>{world.wrap(model)}</Activity>)
      : world.mount(<Activity mode={mode}>{model}</Activity>);
  await show('visible');
  ref.current.setPart('pump', { color: 'red' });
  ref.current.setInstance(1, { position: [0, -3, 0] });
  await world.settle();
  const expected = world.stage.pixels();
  await show('hidden');
  await world.frame();
  expect(world.stage.countPixels()).toBe(0);
  await show('visible');
  expectSamePicture(await world.frame(), expected, 0.02);
  expect(world.stage.countPixels(isRed)).toBeGreaterThan(300);
});

/** Boxes that differ, so that each must be merged. */
function createParts(count: number, columns: number, sizeM: number): THREE.Group {
  const material = basic('white');
  return new THREE.Group().add(
    ...Array.from({ length: count }, (_none, at) =>
      new THREE.Mesh(new THREE.BoxGeometry(sizeM, sizeM, 1 + at / count), material)
        .translateX(sizeM * (at % columns))
        .translateY(sizeM * Math.floor(at / columns)),
    ),
  );
}

test('a large storey that moves in many instances leaves no hole', async () => {
  const world = await openWorld(PLAN_VIEW, { pixelError: 0 });
  const storey = createParts(500, 25, 0.04);
  const instances = Array.from({ length: 41 }, (_none, at) => ({
    position: [1.5 * (at % 7) - 5, 1.5 * Math.floor(at / 7) - 5, 0] as const,
  }));
  await world.mount(
    <ScreenLOD object={new THREE.Group().add(storey, createParts(1, 1, 0.01))} instances={instances} />,
  );
  await world.frame();
  const covered = world.stage.countPixels();
  expect(covered).toBeGreaterThan(41 * 40);
  storey.position.x += 0.25;
  await world.frame();
  expect(world.stage.countPixels()).toBe(covered);
});

test('an object of 5,000 parts is whole in its first frame', async () => {
  const world = await openWorld(PLAN_VIEW);
  await world.mount(<ScreenLOD object={createParts(5000, 100, 0.0625)} position={[-3, -3, 0]} />);
  await world.frame();
  expect(world.stage.countPixels()).toBe(50 * 25);
});

test('a geometry whose arrays are freed on upload is drawn, with no error', async () => {
  const world = await openWorld(PLAN_VIEW);
  const geometry = new THREE.PlaneGeometry(8, 8, 300, 300);
  for (const attribute of [...Object.values(geometry.attributes), geometry.index] as THREE.BufferAttribute[])
    attribute.onUpload(() => Object.assign(attribute, { array: null }));
  const onLoad = vi.fn();
  // The mesh outside is uploaded in the first frame, while the other is being merged.
  await world.show(
    <>
      <mesh geometry={geometry} />
      <ScreenLOD onLoad={onLoad}>
        <mesh geometry={geometry} position-z={1} material={basic('red')} />
      </ScreenLOD>
    </>,
  );
  expect([world.stage.countPixels(isRed), world.errors, onLoad.mock.calls.length]).toEqual([64 * 64, [], 1]);
});

function TexturedBall(): ReactNode {
  const map = Object.assign(new THREE.DataTexture(new Uint8Array([255, 0, 0, 255])), { needsUpdate: true });
  return (
    <ScreenLOD forceLevel="coarsest">
      <mesh>
        <sphereGeometry args={[2, 48, 24]} />
        <meshBasicMaterial map={map} />
      </mesh>
    </ScreenLOD>
  );
}

function expectBakedBall({ stage, errors }: WorldStage): void {
  expect(errors).toEqual([]);
  expect(stage.drawn.triangles).toBeLessThan(30);
  expect(stage.countPixels(isRed)).toBeGreaterThan(600);
}

test('a build that a lost context cuts short ends once that is restored', async () => {
  const world = await openWorld(PLAN_VIEW);
  const read = vi.spyOn(world.stage.renderer, 'readRenderTargetPixelsAsync');
  await world.mount(<TexturedBall />);
  await world.frame();
  await loseContext(world, () => new Promise((resolve) => setTimeout(resolve, 1500)));
  await world.settle();
  expect(read).toHaveBeenCalled();
  expectBakedBall(world);
});

/** Ends that many workers as they give their second answer, and counts those that start. */
function killWorkers(deaths: number): () => number {
  let started = 0;
  onTestFinished(() => void vi.unstubAllGlobals());
  vi.stubGlobal(
    'Worker',
    class extends Worker {
      constructor(...args: ConstructorParameters<typeof Worker>) {
        super(...args);
        let answers = 0;
        if (started++ < deaths) this.addEventListener('message', () => ++answers === 2 && this.terminate());
      }
    },
  );
  return () => started;
}

test('when the worker that decodes tiles ends with no event, the page decodes them', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const [host, world] = [await Host.open('town'), await openTown(OVERHEAD)];
  killWorkers(Infinity);
  await world.show(<Town src={host.src} />);
  expect([countHoles(world), world.errors]).toEqual([0, []]);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('decoded on the page'));
});

test.for([
  ['the first worker', 1],
  ['every worker', Infinity],
] as const)('when %s ends with no event, the builds do not hang', async ([, deaths]) => {
  const world = await openWorld(PLAN_VIEW);
  const countStarts = killWorkers(deaths);
  await world.show(<TexturedBall />);
  expect(countStarts()).toBe(2);
  if (deaths === 1) expectBakedBall(world);
  else expect(world.errors).toEqual([expect.stringMatching(/drawn at full detail.*worker was ended/)]);
});

test('where there are no workers, as under jsdom, all is drawn in full with no error', async () => {
  const world = await openWorld(PLAN_VIEW);
  onTestFinished(() => void vi.unstubAllGlobals());
  vi.stubGlobal('Worker', undefined);
  await world.show(
    <>
      <TexturedBall />
      <ScreenLOD position-x={4}>
        <Cube level={0} />
      </ScreenLOD>
    </>,
  );
  expect([world.errors, world.stats.triangles]).toEqual([[], world.stats.sourceTriangles]);
});

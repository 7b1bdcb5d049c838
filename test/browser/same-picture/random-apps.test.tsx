import * as THREE from 'three';
import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { createRandom } from '../../../scenes/random';
import { offPixels, type TestStageOptions } from '../../support/stage';
import { openWorld, type WorldStage } from '../components/world-stage';
import { ACTIONS } from './random-actions';
import { Model, spellOut, writeApp } from './random-app';

const RealWorker = Worker;
const ACTIONS_PER_APP = 10;
/** An edge may fall on the other side of a pixel's centre. */
const MOST_OFF_PIXELS = 4;

const VIEWS: Record<string, TestStageOptions> = {
  'in perspective': { camera: { fov: 50, near: 1, far: 100, position: [0, 1, 13] } },
  'face on': { orthographic: true, camera: { zoom: 8, position: [0, 0, 20], rotation: [0, 0, 0] } },
};

function createLights(): THREE.Group {
  const sun = Object.assign(new THREE.DirectionalLight('white', 2), { castShadow: true });
  sun.position.set(3, 4, 12);
  sun.shadow.mapSize.setScalar(128);
  Object.assign(sun.shadow.camera, { left: -9, right: 9, bottom: -9, top: 9 });
  return new THREE.Group().add(new THREE.AmbientLight('white', 1), sun);
}

/** Returns what led to the first wrong frame, if there is one. */
async function play(world: WorldStage, seed: number, isFaceOn: boolean, lights: THREE.Group[]): Promise<string | null> {
  const { stage } = world;
  await world.mount(null);
  await world.frame();
  // Starting a worker takes longer than all else, so most apps go without, and draw only the source.
  vi.stubGlobal('Worker', seed % 10 < 2 ? RealWorker : undefined);
  const random = createRandom(seed);
  const models = Array.from({ length: random.pick([2, 3, 4]) }, () => new Model(random, isFaceOn));
  const parents = [new THREE.Group(), new THREE.Group()];
  stage.camera.position.x = 0;
  stage.state.setSize(80, 80);
  const done: string[] = [];
  while (done.length <= ACTIONS_PER_APP) {
    await world.mount(
      <>
        <primitive object={lights[0]} />
        {writeApp(models, parents)}
      </>,
    );
    const actual = await world.frame();
    stage.renderer.render(new THREE.Scene().add(lights[1], ...spellOut(models, parents)), stage.camera);
    const expected = stage.pixels();
    // Or most of the time would go on compiling the same few again.
    for (const program of stage.renderer.info.programs!) program.usedTimes = Infinity;
    const { count } = offPixels(actual, expected);
    if (count > MOST_OFF_PIXELS || world.errors.length > 0) {
      await stage.save(`random/${seed}-kit`, actual);
      await stage.save(`random/${seed}-plain`, expected);
      return `seed ${seed}: ${count} pixels off after [${done.join(', ')}] ${world.errors.splice(0).join()}`;
    }
    const [name, model] = [random.pick(Object.keys(ACTIONS)), random.pick(models)];
    const thing = random.pick(model.things);
    await ACTIONS[name]({ random, world, model, thing, parent: random.pick(parents), isFaceOn });
    done.push(`${name} (${model.way}, ${thing.userData.kind})`);
  }
  return null;
}

test.for(Object.keys(VIEWS))(
  'whatever an app does to a random scene %s, the next frame is plain three’s',
  { timeout: 0 },
  async (name) => {
    const { firstSeed, count } = inject('randomApps');
    const isFaceOn = name === 'face on';
    const world = await openWorld(
      { width: 80, height: 80, shadows: 'percentage', ...VIEWS[name] },
      { pixelError: 0.25 },
    );
    const lights = [createLights(), createLights()];
    onTestFinished(() => void vi.unstubAllGlobals());
    const failures = [];
    // Odd seeds are seen face on.
    for (let seed = firstSeed; seed < firstSeed + count; seed++)
      if (seed % 2 === Number(isFaceOn)) failures.push(await play(world, seed, isFaceOn, lights));
    expect(failures.filter(Boolean)).toEqual([]);
  },
);

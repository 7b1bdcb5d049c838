import { Box3, Euler, Frustum, Matrix4, OrthographicCamera, PerspectiveCamera, Quaternion, Ray, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { createRandom, type Random } from '../../../scenes/random';
import { Population, type Crowd } from '../../../src/core/population';
import { Selection } from '../../../src/core/selection';
import { Selector } from '../../../src/core/selector';

const SEEDS = [1, 2, 3, 4, 5, 6];
const HEIGHT_PX = 1000;
const ERRORS = [0, 0.02, 0.2, 0.6];
const BOX = new Box3(new Vector3(2, -1, -0.5), new Vector3(4, 1, 0.5));
const RADIUS = 1.5;
const LEVELS = ERRORS.map((_error, level) => ({ triangles: 8 - 2 * level, blended: false, clusters: null }));

type Camera = PerspectiveCamera | OrthographicCamera;

/** A population, and beside it each placement's matrix and level, kept the plain way. */
class RandomScene {
  readonly population = new Population();
  readonly matrices = new Map<number, Matrix4>();
  readonly levels = new Map<number, number>();
  private readonly crowds: Crowd[];

  constructor(private readonly random: Random) {
    this.crowds = [1, 40, 700, 5000].map((size) => {
      const crowd = createCrowd();
      this.population.house(crowd, [], size, true);
      for (let at = 0; at < size; at++) this.add(crowd);
      return crowd;
    });
  }

  edit(): void {
    const { random, population, matrices } = this;
    for (const id of random.shuffle([...matrices.keys()]).slice(0, random.pick([0, 0, 5, 400]))) {
      if (random.chance(0.5)) this.place(id);
      else {
        population.remove(id);
        matrices.delete(id);
        this.add(random.pick(this.crowds));
      }
    }
  }

  boundsOf(id: number): Box3 {
    return BOX.clone().applyMatrix4(this.matrices.get(id)!);
  }

  /** In CSS pixels, for an error of one model unit. */
  pixelsPerError(id: number, camera: Camera): number {
    const bounds = this.boundsOf(id);
    const scale = this.matrices.get(id)!.getMaxScaleOnAxis();
    const toSphere = bounds.getCenter(new Vector3()).distanceTo(camera.position) - RADIUS * scale;
    const distance = 'isOrthographicCamera' in camera ? 1 : Math.max(bounds.distanceToPoint(camera.position), toSphere);
    return (scale * camera.projectionMatrix.elements[5] * HEIGHT_PX) / 2 / distance;
  }

  private add(crowd: Crowd): void {
    this.place(this.population.placements.add(crowd, 0));
  }

  private place(id: number): void {
    const { random } = this;
    const turn = new Quaternion().setFromEuler(new Euler(...randomPoint(random, 3).toArray()));
    const scale = new Vector3(random.between(0.8, 1.2), 1, random.chance(0.001) ? -3 : 1);
    this.matrices.set(id, new Matrix4().compose(randomPoint(random, 150), turn, scale));
    this.levels.delete(id);
    this.population.place(id, this.matrices.get(id)!);
  }
}

function createCrowd(): Crowd {
  const bounds = [...BOX.min.toArray(), ...BOX.max.toArray()] as const;
  const root = {
    index: 0,
    bounds,
    radius: RADIUS,
    thresholds: ERRORS,
    levels: LEVELS,
    children: [],
    sourceTriangles: 8,
  };
  return {
    hierarchy: { root, regionCount: 1, metric: 'error', fallbacks: null, provisional: false },
    visible: true,
    castsShadow: true,
    pixelError: undefined,
    hysteresis: undefined,
    forceLevel: undefined,
    gate: null,
    levelGates: null,
    index: null,
  };
}

function randomPoint(random: Random, reach: number): Vector3 {
  return new Vector3(...[0, 1, 2].map(() => random.between(-reach, reach)));
}

function randomCamera(random: Random): Camera {
  const half = random.between(5, 300);
  const camera = random.chance(0.25)
    ? new OrthographicCamera(-half, half, half, -half, 0.1, 2000)
    : new PerspectiveCamera(random.between(20, 100), 1.5, 0.1, random.between(300, 5000));
  camera.position.copy(randomPoint(random, random.pick([100, 1000])));
  camera.lookAt(randomPoint(random, 100));
  camera.updateMatrixWorld();
  return camera;
}

/** The level of each placement that is drawn, and which of them came in blocks. */
function select(selector: Selector, selection: Selection, camera: Camera) {
  selection.view.follow(camera, HEIGHT_PX, HEIGHT_PX);
  selector.nextFrame();
  selector.select(selection);
  const { list } = selection;
  const drawn = new Map<number, number>();
  const inBlocks = new Set<number>();
  let count = 0;
  for (let at = 0; at < list.length; at++) {
    const note = (id: number): unknown => (count++, drawn.set(id, LEVELS.indexOf(list.levels[at] as never)));
    if (!list.isBlock[at]) note(list.placements[at]);
    else list.cells[at]!.forEachMember((id) => (note(id), inBlocks.add(id)));
  }
  expect(count, 'entries, so that none is there twice').toBe(drawn.size);
  return { drawn, inBlocks };
}

const coarsestWithin = (pixelsPerError: number, limitPx: number): number =>
  Math.max(
    0,
    ERRORS.findLastIndex((error) => error * pixelsPerError <= limitPx),
  );

test.each(SEEDS)('culling and levels agree with brute force while the scene changes (seed %i)', (seed) => {
  const random = createRandom(seed);
  const scene = new RandomScene(random);
  const [selector, selection] = [new Selector(scene.population), new Selection()];
  const wrong: string[] = [];
  let seen = 0;
  for (let view = 0; view < 10; view++) {
    scene.edit();
    const camera = randomCamera(random);
    const frustum = new Frustum().setFromProjectionMatrix(
      camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
    );
    const { drawn, inBlocks } = select(selector, selection, camera);
    seen += drawn.size;
    for (const id of scene.matrices.keys()) {
      // A block may be drawn whole when part of it is in view.
      if (frustum.intersectsBox(scene.boundsOf(id)) !== drawn.has(id) && !inBlocks.has(id))
        wrong.push(`culling of ${id}`);
      if (drawn.has(id) && drawn.get(id) !== coarsestWithin(scene.pixelsPerError(id, camera), 1))
        wrong.push(`level of ${id}`);
    }
    expect([...drawn.keys()].filter((id) => !scene.matrices.has(id))).toEqual([]);
  }
  expect(wrong).toEqual([]);
  expect(seen).toBeGreaterThan(1000);
});

test.each(SEEDS)('hysteresis agrees with a plain memory of each level along a flight (seed %i)', (seed) => {
  const random = createRandom(seed);
  const scene = new RandomScene(random);
  const selector = new Selector(scene.population);
  const selection = Object.assign(new Selection(), { memory: 'commit', hysteresis: 0.2 } as const);
  const camera = new PerspectiveCamera(120, 1, 0.1, 5000);
  const wrong: string[] = [];
  let held = 0;
  for (let frame = 0; frame < 20; frame++) {
    scene.edit();
    // Far enough that all are in view, and so all are remembered.
    camera.position.z = random.between(260, 400);
    camera.updateMatrixWorld();
    const { drawn } = select(selector, selection, camera);
    for (const id of scene.matrices.keys()) {
      const [eager, wary] = [1, 0.8].map((limitPx) => coarsestWithin(scene.pixelsPerError(id, camera), limitPx));
      // One that is new, or has jumped, may start anywhere in the band.
      const level = Math.min(eager, Math.max(wary, scene.levels.get(id) ?? drawn.get(id)!));
      scene.levels.set(id, level);
      held += Number(level !== eager);
      if (drawn.get(id) !== level) wrong.push(`level of ${id} in frame ${frame}`);
    }
  }
  expect(wrong).toEqual([]);
  expect(held).toBeGreaterThan(100);
});

test.each(SEEDS)('a ray meets the same bounds as by brute force (seed %i)', (seed) => {
  const random = createRandom(seed);
  const scene = new RandomScene(random);
  const { sharedIndex, largeCrowds } = scene.population;
  for (let cast = 0; cast < 10; cast++) {
    scene.edit();
    const ray = new Ray(randomPoint(random, 200)).lookAt(
      scene.boundsOf(random.pick([...scene.matrices.keys()])).getCenter(new Vector3()),
    );
    const met = new Set<number>();
    for (const index of [sharedIndex, ...largeCrowds.map((crowd) => crowd.index!)]) {
      index.refresh();
      index.castRay(ray, (id) => met.add(id));
    }
    expect(met).toEqual(new Set([...scene.matrices.keys()].filter((id) => ray.intersectsBox(scene.boundsOf(id)))));
  }
});

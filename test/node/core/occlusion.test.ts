import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import {
  BoxGeometry,
  DoubleSide,
  Euler,
  FrontSide,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  OrthographicCamera,
  PerspectiveCamera,
  Quaternion,
  Raycaster,
  Vector2,
  Vector3,
  type BufferGeometry,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { acceleratedRaycast, MeshBVH } from 'three-mesh-bvh';
import { expect, test } from 'vitest';
import { createBuilding } from '../../../scenes/park/building';
import { createRandom, type Random } from '../../../scenes/random';
import { createTree, SPECIES } from '../../../scenes/tree';
import { emptyBox, growBoxByPoints, type Box } from '../../../src/core/box';
import { SOLID } from '../../../src/core/dither';
import { Faces } from '../../../src/core/occlusion/faces';
import type { OccludingLevel } from '../../../src/core/occlusion/occluders';
import { Occlusion } from '../../../src/core/occlusion/occlusion';
import { Population, type Crowd } from '../../../src/core/population';
import type { Region } from '../../../src/core/region';
import { Selection } from '../../../src/core/selection';
import type { SourceMaterial } from '../../../src/levels/source-model';
import { findWalls } from '../../../src/levels/walls/find-walls';

await MeshoptSimplifier.ready;

const SIZE_PX = 300;
const OPAQUE = { blended: false, alphaTest: 0, side: 'front' } as SourceMaterial;
const SPECK: OccludingLevel = { kind: 'mesh', triangles: 1, blended: false, clusters: null, draws: [] };

const MODELS: Record<string, (random: Random) => BufferGeometry> = {
  'recessed windows': (random) => createBuilding(random.pick([5, 20]), random).geometry,
  'crossing slabs': (random) =>
    mergeGeometries(
      Array.from({ length: 12 }, () =>
        new BoxGeometry(30, 20, 0.3, 12, 12).applyMatrix4(randomPose(random, 10, new Vector3(1, 1, 1))),
      ),
    ),
};

function randomPoint(random: Random, reach: number): Vector3 {
  return new Vector3(...[0, 1, 2].map(() => random.between(-reach, reach)));
}

function randomPose(random: Random, reach: number, scale: Vector3): Matrix4 {
  const turn = new Quaternion().setFromEuler(new Euler(...randomPoint(random, 3).toArray()));
  return new Matrix4().compose(randomPoint(random, reach), turn, scale);
}

function wallsOf({ attributes, index }: BufferGeometry) {
  const position = { array: attributes.position.array as Float32Array, itemSize: 3 };
  const parts = new Uint32Array(attributes.position.count);
  const primitive = { material: 0, attributes: { position }, indices: Uint32Array.from(index!.array), parts };
  const bounds = growBoxByPoints(emptyBox(), position.array);
  return { ...findWalls([primitive], [OPAQUE], bounds)!, bounds };
}

/** Near planes often cut the model. */
function randomCamera(random: Random): PerspectiveCamera | OrthographicCamera {
  const near = random.pick([0.1, 3, 15]);
  const camera = random.chance(0.3)
    ? new OrthographicCamera(-25, 25, 25, -25, near, 500)
    : new PerspectiveCamera(random.between(30, 100), 1, near, 500);
  camera.position.copy(randomPoint(random, random.pick([20, 60])));
  camera.lookAt(randomPoint(random, 10));
  camera.updateMatrixWorld();
  return camera;
}

/** The specks that one placed level hides. */
function listHidden(
  level: OccludingLevel,
  pose: Matrix4,
  specks: Vector3[],
  camera: PerspectiveCamera | OrthographicCamera,
) {
  const population = new Population();
  const { placements } = population;
  const selection = new Selection<OccludingLevel>();
  const add = (added: OccludingLevel, bounds: Readonly<Box>, matrix: Matrix4): void => {
    const id = placements.add({} as Crowd, 0);
    placements.setMatrix(id, matrix);
    placements.setBounds(id, bounds);
    selection.list.add(id, { index: 0, levels: [added] as readonly unknown[] } as Region<OccludingLevel>, 0, SOLID);
  };
  for (const speck of specks) add(SPECK, [0, 0, 0, 0, 0, 0], new Matrix4().setPosition(speck));
  add(level, level.walls!.bounds, pose);
  selection.view.follow(camera, SIZE_PX, SIZE_PX);
  new Occlusion(population).cull(selection);
  const kept = new Set(selection.list.placements.slice(0, selection.list.length));
  return specks.filter((_speck, id) => !kept.has(id));
}

test.each(Object.keys(MODELS).flatMap((name) => [1, 2, 3, 4].map((seed) => [name, seed] as const)))(
  'the walls of %s hide only what the triangles do, and most of that (seed %i)',
  (name, seed) => {
    const random = createRandom(seed);
    const isDoubleSided = seed % 2 === 0;
    const geometry = MODELS[name](random);
    const level = { ...SPECK, walls: { ...wallsOf(geometry), faces: isDoubleSided ? Faces.both : Faces.front } };
    const mesh = new Mesh(geometry, new MeshBasicMaterial({ side: isDoubleSided ? DoubleSide : FrontSide }));
    Object.assign(geometry, { boundsTree: new MeshBVH(geometry) });
    mesh.raycast = acceleratedRaycast;
    const raycaster = new Raycaster();
    let [covered, culled] = [0, 0];
    for (let view = 0; view < 15; view++) {
      const camera = randomCamera(random);
      mesh.matrixWorld = randomPose(random, 3, new Vector3(random.pick([1, -1]), 0.8, 1.1));
      const depthOf = (point: Vector3): number => -point.clone().applyMatrix4(camera.matrixWorldInverse).z;
      const isCovered = (speck: Vector3): boolean => {
        const { x, y } = speck.clone().project(camera);
        raycaster.setFromCamera(new Vector2(x, y), camera);
        const depths = raycaster.intersectObject(mesh).map(({ point }) => depthOf(point));
        return depths.some((depth) => depth > camera.near && depth < depthOf(speck));
      };
      const specks = Array.from({ length: 600 }, () => randomPoint(random, 30)).filter((speck) =>
        speck
          .clone()
          .project(camera)
          .toArray()
          .every((value) => Math.abs(value) < 1),
      );
      const hidden = listHidden(level, mesh.matrixWorld, specks, camera);
      expect(hidden.filter((speck) => !isCovered(speck))).toEqual([]);
      covered += specks.filter(isCovered).length;
      culled += hidden.length;
    }
    expect(culled).toBeGreaterThan(covered / 2);
  },
);

test('a facade with modelled windows is four edges, and a tree has no walls', () => {
  const building = createBuilding(12, createRandom(12)).geometry;
  expect(wallsOf(building).edges.length / 6).toBeLessThan(building.index!.count / 3 / 50);
  expect(wallsOf(createTree(SPECIES[0], createRandom(1)).geometry).table).toHaveLength(0);
});

import { ScreenLOD, type ScreenLODProps } from 'r3f-lod';
import type { ReactNode } from 'react';
import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import type { TestStageOptions } from '../../support/stage';
import { Lights } from '../components/subjects';
import { expectSamePicture, isRed, openWorld, PLAN_VIEW } from '../components/world-stage';
import { countChanged, drawBothWays } from './both-ways';

test('a mesh with no normals is lit beside one that has them, in a material that differs only in colour', async () => {
  const bare = new THREE.BoxGeometry(3, 3, 3).deleteAttribute('normal');
  const { actual, expected } = await drawBothWays(PLAN_VIEW, (LOD) => (
    <>
      <Lights />
      <LOD>
        <mesh position-x={-3} rotation-y={0.5}>
          <boxGeometry args={[3, 3, 3]} />
          <meshStandardMaterial color="orange" />
        </mesh>
        <mesh position-x={3} rotation-y={0.5} geometry={bare}>
          <meshStandardMaterial color="teal" />
        </mesh>
      </LOD>
    </>
  ));
  expect(countChanged(actual, expected)).toBe(0);
});

/** Green on the left, and cut out on the right. */
function createLeaf(isLoose: boolean): THREE.Group {
  const map = Object.assign(new THREE.DataTexture(new Uint8Array([0, 255, 0, 255, 0, 255, 0, 0]), 2, 1), {
    needsUpdate: true,
  });
  const geometry = new THREE.PlaneGeometry(8, 8);
  geometry.setAttribute('color', new THREE.Float32BufferAttribute([0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0], 3));
  const material = new THREE.MeshBasicMaterial({ map, alphaTest: 0.5, vertexColors: true });
  const leaf = Object.assign(new THREE.Mesh(geometry, material), { name: 'leaf', renderOrder: Number(isLoose) });
  return new THREE.Group().add(leaf, new THREE.Mesh(geometry, material).translateX(100));
}

describe.for(['batched', 'left to three'])('on a textured mesh that is %s', (how) => {
  test.for<[string, ScreenLODProps]>([
    ['the whole', { color: 'red' }],
    ['a part', { parts: { leaf: { color: 'red' } } }],
    ['an instance', { instances: [{ position: [0, 0, 0], color: 'red' }] }],
    [
      'a part of a coloured instance',
      { instances: [{ position: [0, 0, 0], color: 'blue' }], parts: { leaf: { color: 'red' } } },
    ],
  ])('the colour of %s replaces the texture’s, and the cut-out stays', async ([, props]) => {
    const world = await openWorld(PLAN_VIEW, { pixelError: 0 });
    await world.show(<ScreenLOD object={createLeaf(how !== 'batched')} {...props} />);
    expect([world.stage.colorAt(30, 48), world.stage.countPixels()]).toEqual([[255, 0, 0], 32 * 64]);
  });
});

test('a colour replaces the texture’s in a bake too', async () => {
  const world = await openWorld(PLAN_VIEW);
  const map = Object.assign(new THREE.DataTexture(new Uint8Array([0, 255, 0, 255])), { needsUpdate: true });
  const ball = new THREE.Mesh(new THREE.SphereGeometry(1, 48, 24), new THREE.MeshBasicMaterial({ map }));
  await world.show(<ScreenLOD object={ball} color="red" forceLevel="coarsest" />);
  expect(world.stage.drawn.triangles).toBeLessThan(30);
  expect(world.stage.countPixels(isRed)).toBeGreaterThan(150);
});

/** A closed hall with a window, a finely divided roof and a pillar inside. */
function createHall(): THREE.Group {
  const material = new THREE.MeshLambertMaterial();
  const slab = (size: number[], ...position: [number, number, number]): THREE.Mesh => {
    const mesh = new THREE.Mesh(new THREE.BoxGeometry(size[0], size[1], size[2], 6, 6, 6), material);
    mesh.position.set(...position);
    return Object.assign(mesh, { castShadow: true, receiveShadow: true });
  };
  return new THREE.Group().add(
    slab([8, 0.3, 8], 0, 0, 0),
    slab([8, 0.3, 8], 0, 4, 0),
    ...[-4, 4].flatMap((at) => [slab([0.3, 4, 8], at, 2, 0), slab([8, 4, 0.3], 0, 2, at)]),
    slab([1, 2, 1], 0, 1, -2),
  );
}

test.for([40, 320, 1500])('a room stays dark under a sun whose shadow map spans %i m', async (spanM) => {
  const view: TestStageOptions = {
    width: 96,
    height: 96,
    shadows: 'percentage',
    camera: { fov: 70, position: [0, 2, 3], rotation: [-0.3, 0, 0] },
  };
  const world = await openWorld(view);
  const half = spanM / 2;
  const sunlit = (model: ReactNode): ReactNode => (
    <>
      <ambientLight intensity={0.3} />
      <directionalLight position={[20, 60, 30]} intensity={3} castShadow shadow-mapSize={[1000, 1000]}>
        <orthographicCamera attach="shadow-camera" args={[-half, half, half, -half, 1, 200]} />
      </directionalLight>
      {model}
    </>
  );
  const expected = await world.plain(sunlit(<primitive object={createHall()} />));
  await world.show(sunlit(<ScreenLOD object={createHall()} />));
  expectSamePicture(world.stage.pixels(), expected, 0.01);
});

import { ScreenLOD } from 'r3f-lod';
import type { ReactNode } from 'react';
import {
  CanvasTexture,
  DoubleSide,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  SphereGeometry,
  type Object3D,
} from 'three';
import { expect, test } from 'vitest';
import type { TestStageOptions } from '../../support/stage';
import { expectSamePicture, openWorld } from '../components/world-stage';

const VIEW: TestStageOptions = {
  width: 200,
  height: 200,
  shadows: 'percentage',
  camera: { fov: 50, position: [0, 6, 9] },
};

function Sunlit({ mapPx, children }: { mapPx: number; children: ReactNode }): ReactNode {
  return (
    <>
      <ambientLight intensity={0.3} />
      <directionalLight
        key={mapPx}
        position={[10, 20, 0]}
        intensity={3}
        castShadow
        shadow-mapSize={[mapPx, mapPx]}
        shadow-camera-far={50}
      />
      <mesh rotation-x={-Math.PI / 2} receiveShadow>
        <planeGeometry args={[12, 12]} />
        <meshLambertMaterial />
      </mesh>
      {children}
    </>
  );
}

function casting(mesh: Mesh, x: number, y: number): Object3D {
  mesh.position.set(x, y, 0);
  return Object.assign(mesh, { castShadow: true, receiveShadow: true });
}

test("a caster in view does not shade its own surface, and out of view its level follows the shadow map's texels", async () => {
  const ball = casting(new Mesh(new SphereGeometry(2, 64, 32), new MeshLambertMaterial()), 0, 2.5);
  const world = await openWorld(VIEW, { pixelError: 0.25 });
  const sunlit = (mapPx: number, child = <ScreenLOD object={ball} />) => <Sunlit mapPx={mapPx}>{child}</Sunlit>;
  const sizesPx = [1024, 128];
  const expected = [];
  for (const mapPx of sizesPx) expected.push(await world.plain(sunlit(mapPx, <primitive object={ball.clone()} />)));
  const triangles: number[] = [];
  for (const [at, mapPx] of sizesPx.entries()) {
    await world.show(sunlit(mapPx));
    expectSamePicture(world.stage.pixels(), expected[at], 0.01);
    world.stage.camera.rotateY(Math.PI);
    triangles.push(world.stage.step().shadowTriangles);
    world.stage.camera.rotateY(-Math.PI);
  }
  expect(triangles[1]).toBeLessThan(triangles[0] / 2);
  await world.show(sunlit(sizesPx[0]), { shadowLevel: 'coarsest' });
  expect(world.stage.drawn.shadowTriangles).toBeLessThan(triangles[1]);
});

function createLeaves(): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width: 1024, height: 1024 });
  const context = canvas.getContext('2d')!;
  for (let leaf = 0; leaf < 25; leaf++) context.fillRect(200 * (leaf % 5), 200 * Math.floor(leaf / 5), 120, 120);
  return new CanvasTexture(canvas);
}

test.each([
  ['cut-out leaves', 0.5],
  ['solid sheets', 0],
])('%s out of view cast the same shadow', async (_name, alphaTest) => {
  const material = new MeshLambertMaterial({ map: createLeaves(), alphaTest, side: DoubleSide });
  const canopy = casting(new Mesh(new PlaneGeometry(4, 4).rotateX(-Math.PI / 2), material), 7, 14);
  const world = await openWorld(VIEW);
  await world.show(
    <Sunlit mapPx={512}>
      <ScreenLOD object={canopy} />
    </Sunlit>,
  );
  const picture = world.stage.pixels();
  expect(world.stage.drawn).toMatchObject({ triangles: 2, shadowTriangles: 2 });
  expectSamePicture(
    picture,
    await world.plain(
      <Sunlit mapPx={512}>
        <primitive object={canopy} />
      </Sunlit>,
    ),
  );
});

import { LODPart, ScreenLOD, type LODGroup, type ScreenLODProps } from 'r3f-lod';
import type { ReactNode } from 'react';
import { Box3, Vector3, type Mesh } from 'three';
import { expect, test } from 'vitest';
import type { TestStageOptions } from '../../support/stage';
import { countLit, expectSamePicture, isRed, openWorld, refTo } from '../components/world-stage';
import { Host } from './host';
import { Daylight, openTown, OVERHEAD, Town } from './town';

const VIEW: TestStageOptions = {
  width: 256,
  height: 192,
  orthographic: true,
  camera: { zoom: 20, position: [0, 0, 50] },
};

const countTriangles = ({ geometry }: Mesh): number => geometry.index!.count / 3;
const measure = ({ geometry, matrixWorld }: Mesh): Box3 => geometry.boundingBox!.clone().applyMatrix4(matrixWorld);

test.each([
  ['tank', 960, [1.5, 1, 0]],
  ['post 3', 1472, [-3.5, -2, 1]],
] as const)('<LODPart> is the whole of the %s, drawn once and in its style', async (id, triangles, center) => {
  const host = await Host.open('yard');
  const world = await openWorld(VIEW);
  const [part, marker] = [refTo<Mesh>(), refTo<Mesh>()];
  const yard = (isShown: boolean, props: ScreenLODProps): ReactNode => (
    <Town src={host.src} {...props}>
      {isShown && (
        <LODPart id={id} ref={part}>
          <group ref={marker} />
        </LODPart>
      )}
    </Town>
  );
  await world.show(yard(false, { pixelError: 0 }));
  const [expected, drawn] = [world.stage.pixels(), world.stage.drawn.triangles];
  await world.show(null);
  const before = { ...world.stage.renderer.info.memory };

  await world.show(yard(true, { forceLevel: 'coarsest', parts: { [id]: { color: 'red' } } }));
  expect(countTriangles(part.current)).toBe(triangles);
  expect(marker.current.getWorldPosition(new Vector3()).distanceTo(new Vector3(...center))).toBeLessThan(0.01);
  expect(isRed(...world.stage.colorAt(128 + 20 * center[0], 94 - 20 * center[1]))).toBe(true);
  for (const isShown of [true, false, true]) {
    await world.show(yard(isShown, { pixelError: 0 }));
    expectSamePicture(world.stage.pixels(), expected);
    expect(world.stage.drawn.triangles).toBe(drawn);
  }
  await world.show(null);
  expect(world.stage.renderer.info.memory).toEqual(before);
  expect(world.errors).toEqual([]);
});

test('<LODPart> is found out of view, behind nested indexes, in its instance, and can be drawn alone by layer', async () => {
  const host = await Host.open('city');
  const world = await openTown(OVERHEAD);
  const [group, part] = [refTo<LODGroup>(), refTo<Mesh>()];
  const instances = [0, 1000].map((x) => ({ id: `at ${x}`, position: [x, 0, 0] as const }));
  await world.show(
    <>
      <Daylight />
      <ScreenLOD src={host.src} ref={group} instances={instances}>
        <LODPart id="lot 208 208" instanceId="at 1000" ref={part} />
      </ScreenLOD>
    </>,
  );
  const expected = group.current.getPartBounds('lot 208 208').translate(new Vector3(1000, 0, 0));
  expect(countTriangles(part.current)).toBe(6 * 2 * 24 ** 2);
  expect(measure(part.current).getCenter(new Vector3()).distanceTo(expected.getCenter(new Vector3()))).toBeLessThan(1);

  world.stage.camera.position.set(1208, 90, 208);
  world.stage.scene.traverse((object) => 'isLight' in object && object.layers.enable(1));
  part.current.layers.enable(1);
  world.stage.camera.layers.set(1);
  expect(countLit(await world.frame())).toBeGreaterThan(1000);
  expect(world.stage.drawn.triangles).toBe(countTriangles(part.current));
});

test('a part that is too large for the budget gets a coarser shape, and the tiles go on drawing it', async () => {
  const host = await Host.open('farYards');
  const world = await openWorld(VIEW, { budget: { memoryMB: 2 } });
  world.stage.camera.position.x = 4_000_000;
  await world.show(<Town src={host.src} />);
  const [expected, drawn] = [world.stage.pixels(), world.stage.drawn.triangles];
  const part = refTo<Mesh>();
  await world.show(
    <Town src={host.src}>
      <LODPart id="yard0.glb" ref={part} />
    </Town>,
  );
  expectSamePicture(world.stage.pixels(), expected);
  expect(world.stage.drawn.triangles).toBe(drawn);
  expect(countTriangles(part.current)).toBeLessThan(66 * 1472);
  expect(measure(part.current).min.x).toBeCloseTo(4_000_000 - 5.8, 0);
  expect(world.stats.memoryBytes).toBeLessThanOrEqual(2 * 2 ** 20);
});

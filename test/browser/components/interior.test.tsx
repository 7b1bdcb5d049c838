import { ScreenLOD, type ScreenLODProps } from 'r3f-lod';
import { BoxGeometry, Group, Mesh, MeshBasicMaterial, Plane, TorusKnotGeometry, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { expectSamePicture, isRed, openWorld, type WorldStage } from './world-stage';

const VIEW = { width: 400, height: 400, camera: { fov: 50, position: [0, 0, 9] } } as const;

/** A closed blue shed with a red machine in it, and an open porch with a green one. */
function createShed(): Group {
  const block = (name: string, size: number[], x: number, y: number): Mesh => {
    const mesh = new Mesh(new BoxGeometry(...size), new MeshBasicMaterial({ color: 'blue' }));
    return Object.assign(mesh.translateX(x).translateY(y), { name });
  };
  const machine = (color: string, x: number, segments: number): Mesh =>
    new Mesh(new TorusKnotGeometry(0.4, 0.1, segments, 12), new MeshBasicMaterial({ color })).translateX(x);
  return new Group().add(
    block('shed', [2, 2, 2], -1, 0),
    block('porch', [2, 0.1, 2], 1, 0.95),
    machine('red', -1, 500),
    machine('lime', 1, 60),
  );
}

async function showShed(props: ScreenLODProps = {}): Promise<WorldStage> {
  const world = await openWorld(VIEW);
  await world.show(<ScreenLOD object={createShed()} {...props} />, { occlusion: false });
  return world;
}

test('what no view from outside shows is not drawn from there, and the picture is the same', async () => {
  const world = await showShed();
  const { stage } = world;
  const eyes = [new Vector3(0, 0, 9), new Vector3(7, -3, -5), new Vector3(-5, 6, 4)];
  const drawFromEach = () =>
    eyes.map((eye) => {
      stage.camera.position.copy(eye);
      stage.camera.lookAt(0, 0, 0);
      return { ...stage.step(), picture: stage.pixels() };
    });
  const drawn = drawFromEach();
  await world.plain(<primitive object={createShed()} />);
  drawFromEach().forEach(({ picture }, at) => expectSamePicture(drawn[at].picture, picture, 0.002));
  // The machine on the porch has 1,440, and the one in the shed never comes down to so few.
  for (const { triangles } of drawn) expect(triangles).toBeLessThanOrEqual(1440 + 24);
});

test.each<[string, ScreenLODProps, (world: WorldStage) => unknown]>([
  [
    'a plane cuts it open',
    {},
    ({ stage }) => (stage.renderer.clippingPlanes = [new Plane(new Vector3(0, 0, -1), 0.8)]),
  ],
  ['the eye is in it', {}, ({ stage }) => stage.camera.position.set(-1, 0, 0.9)],
  ['its shell is hidden', { parts: { shed: { visible: false } } }, () => {}],
  ['it is ghosted', { opacity: 0.3 }, () => {}],
])('the interior shows when %s', async (_name, props, change) => {
  const world = await showShed(props);
  change(world);
  await world.frame();
  expect(world.stage.countPixels((red, green) => isRed(red, green, 0))).toBeGreaterThan(500);
});

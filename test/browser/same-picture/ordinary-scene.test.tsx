import { Bvh } from '@react-three/drei';
import { LODPart, ScreenLOD } from 'r3f-lod';
import { Group, type Material, type Mesh, type Object3D } from 'three';
import { GLTFExporter } from 'three/examples/jsm/exporters/GLTFExporter.js';
import { OBJExporter } from 'three/examples/jsm/exporters/OBJExporter.js';
import { STLExporter } from 'three/examples/jsm/exporters/STLExporter.js';
import { expect, test } from 'vitest';
import { createPlant, Cube, flatShader } from '../components/subjects';
import { openWorld, PLAN_VIEW, refTo } from '../components/world-stage';

const BALL_TRIANGLES = 2 * 32 * 15;
const ball = (
  <ScreenLOD>
    <mesh>
      <sphereGeometry args={[1, 32, 16]} />
      <meshStandardMaterial emissive="orange" />
    </mesh>
  </ScreenLOD>
);

test('drei’s <Bvh> may go round the whole world, also one that has drawn before', async () => {
  const world = await openWorld({ ...PLAN_VIEW, shadows: 'percentage' });
  await world.stage.show(<Bvh>{world.wrap(ball)}</Bvh>);
  await world.settle();
  expect(world.stage.countPixels()).toBeGreaterThan(150);
  await world.show(<Bvh>{ball}</Bvh>);
  expect([world.stage.countPixels() > 150, world.errors]).toEqual([true, []]);
});

test('exporters find the app’s meshes and no others', async () => {
  const world = await openWorld({ ...PLAN_VIEW, shadows: 'percentage', gl: { alpha: true, antialias: true } });
  await world.show(
    <>
      <pointLight castShadow position-z={5} />
      {ball}
    </>,
  );
  const { scene } = world.stage;
  const json = (await new GLTFExporter().parseAsync(scene)) as {
    meshes: { primitives: { indices: number }[] }[];
    accessors: { count: number }[];
  };
  expect(json.meshes.map(({ primitives }) => json.accessors[primitives[0].indices].count / 3)).toEqual([
    BALL_TRIANGLES,
  ]);
  expect(new STLExporter().parse(scene).match(/endfacet/g)).toHaveLength(BALL_TRIANGLES);
  expect(new OBJExporter().parse(scene).match(/^f /gm)).toHaveLength(BALL_TRIANGLES);
  expect(scene.toJSON()).toMatchObject({ geometries: [{ type: 'SphereGeometry' }] });
});

test('whatever has a geometry has positions, from the first frame on', async () => {
  const world = await openWorld(PLAN_VIEW);
  await world.mount(
    <>
      {ball}
      <ScreenLOD object={createPlant().plant}>
        <LODPart id="unknown" />
      </ScreenLOD>
    </>,
  );
  for (const step of [() => {}, () => world.frame(), () => world.settle()]) {
    await step();
    const lacking: Object3D[] = [];
    world.stage.scene.traverse(
      (object) => (object as Mesh).geometry && !(object as Mesh).geometry.attributes.position && lacking.push(object),
    );
    expect(lacking).toEqual([]);
  }
});

test('a hook that throws in the app’s own render loses nothing that the app does next', async () => {
  const world = await openWorld({ ...PLAN_VIEW, shadows: 'percentage' }, { fadeDuration: 1 });
  const [parent, thrower] = [refTo<Group>(), refTo<Mesh>()];
  await world.show(
    <group ref={parent}>
      <directionalLight castShadow />
      {ball}
      <ScreenLOD color="red">
        <Cube ref={thrower} castShadow renderOrder={1} />
      </ScreenLOD>
    </group>,
  );
  const [before, added] = [[...parent.current.children], new Group()];
  const { renderer, scene, camera } = world.stage;
  const material: Material = flatShader('0.0, 1.0, 0.0');
  thrower.current.onBeforeShadow = () => {
    throw new Error('oops');
  };
  expect(() => renderer.render(scene, camera)).toThrow('oops');
  parent.current.add(added);
  thrower.current.material = material;
  await Promise.resolve();
  expect(parent.current.children.map(({ id }) => id)).toEqual([...before, added].map(({ id }) => id));
  expect(thrower.current.material).toBe(material);
  expect(new STLExporter().parse(scene).match(/endfacet/g)).toHaveLength(BALL_TRIANGLES + 12);
});

import { DitherFade, ScreenLOD, type LODGroup } from 'r3f-lod';
import { useState, type ReactNode } from 'react';
import * as THREE from 'three';
import { describe, expect, test, vi } from 'vitest';
import { createPlant, Cube, flatShader, Lights } from './subjects';
import { CLOSE_VIEW, expectSamePicture, isGreen, isRed, openWorld, PLAN_VIEW, refTo } from './world-stage';

type Subject = ReturnType<typeof createPlant> & { group: THREE.Object3D; parent: THREE.Object3D };
type Change = (subject: Subject) => unknown;

const solid = (...rgba: number[]): THREE.Texture =>
  Object.assign(new THREE.DataTexture(new Uint8Array(rgba)), { needsUpdate: true });
const green = (): THREE.MeshStandardMaterial => new THREE.MeshStandardMaterial({ color: 'lime' });
const box = (): THREE.BufferGeometry => new THREE.BoxGeometry(1.5, 1.5, 1.5);
const add =
  (object: THREE.Object3D): Change =>
  ({ plant }) =>
    plant.add(object.clone().translateY(-2.5));

/** Each is made on top of those before it. */
const CHANGES: Record<string, Change> = {
  'moving the component': ({ group }) => group.translateY(1),
  'moving its parent': ({ parent }) => parent.rotateZ(0.2),
  'hiding a mesh': ({ valve }) => (valve.visible = false),
  'showing it': ({ valve }) => (valve.visible = true),
  'moving a mesh': ({ pump }) => pump.translateY(1),
  'moving it again': ({ pump }) => pump.translateY(-2),
  'scaling an inner group': ({ pump }) => pump.parent!.scale.set(0.8, 1.5, 1),
  'mirroring the component': ({ group }) => (group.scale.x = -1),
  'a colour': ({ tank }) => tank.material.color.set('red'),
  'a second colour': ({ tank }) => tank.material.color.set('blue'),
  'a glow': ({ valve }) => valve.material.emissive.set('red'),
  'a second glow': ({ valve }) => valve.material.emissive.set('blue'),
  'turning see-through': ({ tank }) =>
    Object.assign(tank.material, { transparent: true, opacity: 0.6, needsUpdate: true }),
  'an opacity': ({ tank }) => (tank.material.opacity = 0.2),
  'a map': ({ pump }) => Object.assign(pump.material, { map: solid(255, 128, 0, 255), needsUpdate: true }),
  'another material': ({ tank }) => (tank.material = green()),
  'another geometry': ({ valve }) => (valve.geometry = box() as THREE.SphereGeometry),
  'an edit of the vertices': ({ tank }) => tank.geometry.scale(1, 0.4, 1),
  'a draw range': ({ pump }) => pump.geometry.setDrawRange(0, 540),
  'a hidden material': ({ valve }) => (valve.material.visible = false),
  'a shader': ({ valve }) => (valve.material = flatShader('1.0, 0.0, 1.0') as never),
  'moving the shaded mesh': ({ valve }) => valve.translateY(1),
  'another shader': ({ valve }) => (valve.material = flatShader('1.0, 1.0, 0.0') as never),
  'a stock material again': ({ valve }) => (valve.material = green()),
  'a wireframe': ({ tank }) => (tank.material.wireframe = true),
  'a new mesh': add(new THREE.Mesh(box(), green())),
  'another parent for a mesh': ({ pump, tank }) => pump.parent!.add(tank),
  'removing a mesh': ({ pump }) => pump.removeFromParent(),
  'another layer': ({ valve }) => valve.layers.set(3),
  'a matrix set by hand': ({ tank }) =>
    Object.assign(tank, { matrixAutoUpdate: false }).matrix.makeTranslation(0, 0, 0),
};

const WAYS: Record<string, (plant: THREE.Group, ref: React.Ref<never>) => ReactNode> = {
  object: (plant, ref) => <ScreenLOD ref={ref} object={plant} />,
  children: (plant, ref) => (
    <ScreenLOD ref={ref}>
      <primitive object={plant} />
    </ScreenLOD>
  ),
  instances: (plant, ref) => (
    <ScreenLOD ref={ref} instances={[{ position: [0, 0, 0] }]}>
      <primitive object={plant} />
    </ScreenLOD>
  ),
  'an authored level': (plant, ref) => (
    <ScreenLOD ref={ref} distances={[0, 100]}>
      <primitive object={plant} />
      <Cube />
    </ScreenLOD>
  ),
};

/** The same graph in the kit and in plain three. */
async function openBoth(way: string, build = createPlant) {
  const [world, plain] = [await openWorld(CLOSE_VIEW, { pixelError: 0.5 }), await openWorld(CLOSE_VIEW)];
  const subjects: Subject[] = [];
  for (const each of [world, plain]) {
    const [parts, group, parent] = [build(), refTo<never>(), refTo<THREE.Group>()];
    const model =
      each === world ? (
        WAYS[way](parts.plant, group)
      ) : (
        <group ref={group}>
          <primitive object={parts.plant} />
        </group>
      );
    const scene = (
      <group ref={parent}>
        <Lights />
        {model}
      </group>
    );
    await (each === world ? world.show(scene) : plain.plain(scene));
    subjects.push({ ...parts, group: group.current, parent: parent.current });
  }
  return { world, plain, subjects };
}

describe.each(Object.keys(WAYS))('a model given as %s', (way) => {
  test('shows each change in the next frame', async () => {
    const { world, plain, subjects } = await openBoth(way);
    for (const [name, change] of Object.entries(CHANGES)) {
      subjects.forEach(change);
      const expected = await plain.frame();
      expect
        .soft(() => expectSamePicture((world.stage.step(), world.stage.pixels()), expected, 0.02), name)
        .not.toThrow();
      await world.frame();
    }
    await world.settle();
    expectSamePicture(world.stage.pixels(), await plain.frame(), 0.02);
    for (const hidden of [subjects[0].group, subjects[0].parent]) {
      hidden.visible = false;
      expect(world.stage.step().draws).toBe(0);
      hidden.visible = true;
      expect(world.stage.step().draws).toBeGreaterThan(0);
    }
    expect(world.errors).toEqual([]);
  });

  test('leaves to three what a batch cannot draw', async () => {
    const onBeforeRender = vi.fn();
    const { world, plain } = await openBoth(way, () => {
      const parts = createPlant();
      const repeater = new THREE.InstancedMesh(box(), new THREE.MeshLambertMaterial(), 2);
      for (const at of [0, 1]) {
        repeater.setMatrixAt(at, new THREE.Matrix4().makeScale(0.5, 0.5, 0.5).setPosition(at, 0, 0));
        repeater.setColorAt(at, new THREE.Color(at, 0, 1));
      }
      const things = [
        new THREE.LineSegments(new THREE.EdgesGeometry(box())),
        new THREE.Points(box(), new THREE.PointsMaterial({ size: 0.6 })),
        new THREE.Sprite(new THREE.SpriteMaterial({ color: 'orange' })),
        new THREE.PointLight('red', 20).translateZ(2),
        new THREE.Mesh(box(), flatShader('0.0, 1.0, 1.0')),
        Object.assign(new THREE.Mesh(box(), green()), { onBeforeRender }),
        new THREE.Mesh(
          box(),
          [0, 1, 2, 3, 4, 5].map((side) => new THREE.MeshBasicMaterial({ color: 0x123456 * (side + 1) })),
        ),
        repeater,
      ];
      things.forEach((thing, at) =>
        parts.plant.add(thing.translateX(2 * (at % 4) - 3).translateY(at < 4 ? 2.5 : -2.5)),
      );
      return parts;
    });
    onBeforeRender.mockClear();
    expectSamePicture(await world.frame(), await plain.frame(), 0.02);
    expect(onBeforeRender).toHaveBeenCalledTimes(2);
  });
});

test("a child's own render shows in the next frame", async () => {
  const world = await openWorld(PLAN_VIEW);
  let setOpen!: (open: boolean) => void;
  function Valve(): ReactNode {
    const [open, set] = useState(false);
    setOpen = set;
    return open ? <Cube color="lime" size={4} name="open" /> : <Cube color="red" />;
  }
  await world.show(
    <ScreenLOD>
      <Valve />
    </ScreenLOD>,
  );
  setOpen(true);
  await world.stage.waitUntil(() => !!world.stage.scene.getObjectByName('open'));
  await world.frame();
  expect([world.stage.countPixels(), world.stage.countPixels(isGreen)]).toEqual([1024, 1024]);
});

test('a change to a level that is not drawn shows in the frame that switches to it', async () => {
  const world = await openWorld(CLOSE_VIEW);
  const coarse = refTo<THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>>();
  await world.show(
    Array.from({ length: 200 }, (_none, at) => (
      <ScreenLOD key={at} distances={[0, 20]} position-x={at * 100}>
        <Cube level={1} />
        <Cube ref={at === 0 ? coarse : undefined} />
      </ScreenLOD>
    )),
  );
  for (const [color, matches] of [
    ['red', isRed],
    ['lime', isGreen],
  ] as const) {
    world.levelFrom(5);
    coarse.current.material.color.set(color);
    world.levelFrom(30);
    expect(matches(...world.stage.colorAt())).toBe(true);
  }
});

test('any other field of a material shows within a second, in a big model among many', async () => {
  const world = await openWorld(PLAN_VIEW);
  const geometry = box();
  const meshes = Array.from({ length: 400 }, () => new THREE.Mesh(geometry, new THREE.MeshBasicMaterial()));
  meshes.forEach((mesh, at) => mesh.translateX(100 * (at - 300)));
  const others = Array.from({ length: 400 }, (_none, at) => <ScreenLOD key={at} />);
  await world.show([others, <ScreenLOD key="big" object={new THREE.Group().add(...meshes)} />]);
  expect(world.stage.countPixels()).toBeGreaterThan(0);
  meshes[300].material.blending = THREE.MultiplyBlending;
  meshes[300].material.premultipliedAlpha = true;
  for (let frame = 0; frame < 60; frame++) world.stage.step();
  expect(world.stage.countPixels()).toBe(0);
});

test('mounted meshes are as they were once the component lets go of them', async () => {
  const world = await openWorld();
  const { plant, pump } = createPlant();
  const fieldsOf = (): string[] => [pump, pump.material, pump.geometry].flatMap((thing) => Object.keys(thing));
  const expected = await world.plain(
    <>
      <Lights />
      <primitive object={plant} />
    </>,
  );
  const before = fieldsOf();
  await world.show(
    <ScreenLOD color="red">
      <primitive object={plant} />
    </ScreenLOD>,
  );
  expectSamePicture(
    await world.plain(
      <>
        <Lights />
        <primitive object={plant} />
      </>,
    ),
    expected,
  );
  expect(fieldsOf()).toEqual(before);
});

test('meshes that are mirrored, stretched or painted by vertex merge into the same picture', async () => {
  const { world, plain } = await openBoth('object', () => {
    const parts = createPlant();
    const { pump, valve, tank } = parts;
    pump.geometry.translate(0.3, 0, 0);
    pump.scale.set(-1, 2, 0.5);
    pump.parent!.rotateZ(0.4).scale.set(1, 0.7, -1);
    valve.geometry.deleteAttribute('normal');
    valve.material.flatShading = true;
    tank.geometry.setAttribute('color', tank.geometry.attributes.normal);
    tank.material.vertexColors = true;
    return parts;
  });
  expectSamePicture(await world.frame(), await plain.frame(), 0.02);
});

test('components nest, and follow the one above them', async () => {
  const world = await openWorld(PLAN_VIEW);
  const outer = refTo<LODGroup>();
  const onClick = vi.fn();
  const scene = (visible: boolean): ReactNode => (
    <ScreenLOD ref={outer} onClick={onClick}>
      <Cube color="red" position-x={-3} />
      <DitherFade visible={visible}>
        <ScreenLOD>
          <Cube color="lime" />
        </ScreenLOD>
      </DitherFade>
    </ScreenLOD>
  );
  await world.show(scene(true));
  outer.current.position.y = 3;
  await world.frame();
  expect([isRed(...world.stage.colorAt(24, 24)), isGreen(...world.stage.colorAt(48, 24))]).toEqual([true, true]);
  world.stage.pointer('click', 50, 23);
  await world.show(scene(false));
  world.stage.pointer('click', 50, 23);
  expect([world.stage.countPixels(), onClick.mock.calls.length]).toEqual([256, 1]);
});

test('a DitherFade among the children of instances hides in every copy', async () => {
  const world = await openWorld(PLAN_VIEW);
  const scene = (visible: boolean): ReactNode => (
    <ScreenLOD instances={[{ position: [0, 3, 0] }, { position: [0, -3, 0] }]}>
      <Cube color="red" position-x={-3} />
      <DitherFade visible={visible}>
        <Cube color="lime" />
      </DitherFade>
    </ScreenLOD>
  );
  for (const visible of [false, true, false]) {
    await world.show(scene(visible));
    expect([world.stage.countPixels(isRed), world.stage.countPixels(isGreen)]).toEqual([512, visible ? 512 : 0]);
  }
});

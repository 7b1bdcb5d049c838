import fontUrl from '@fontsource/silkscreen/files/silkscreen-latin-400-normal.woff?url';
import * as Drei from '@react-three/drei';
import { LODPart, ScreenLOD, type LODGroup, type ScreenLODProps } from 'r3f-lod';
import type { ReactNode } from 'react';
import { BackSide, Box3, PlaneGeometry, Vector3 } from 'three';
import { Reflector } from 'three/addons/objects/Reflector.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../stream/files';
import { Asset, createPlant, Cube, Lights, toGlb } from './subjects';
import {
  CLOSE_VIEW,
  expectSamePicture,
  isBlue,
  isRed,
  openWorld,
  PLAN_VIEW,
  refTo,
  type WorldStage,
} from './world-stage';

/** Draws a scene with plain groups, then with `<ScreenLOD>`s in their place, and compares the two. */
async function expectSameAsPlain(
  world: WorldStage,
  scene: (Holder: typeof ScreenLOD) => ReactNode,
  isReady = () => true,
) {
  const Plain = ({ children, position }: ScreenLODProps): ReactNode => <group position={position}>{children}</group>;
  await world.stage.show(scene(Plain));
  await world.stage.stepUntil(isReady);
  await world.frame();
  const expected = await world.frame();
  await world.mount(scene(ScreenLOD));
  await world.stage.stepUntil(isReady);
  await world.settle();
  expectSamePicture(await world.frame(), expected, 0.01);
}

const labelAt = (text: string): number[] | undefined => {
  const box = document.querySelector(`[data-label=${text}]`)?.getBoundingClientRect();
  return box && [Math.round(box.left), Math.round(box.top)];
};

test("Box3 and drei's Bounds see files, objects and instances", async () => {
  const world = await openWorld(CLOSE_VIEW);
  const { plant } = createPlant();
  const fetch = serve({ '/plant.glb': await toGlb(plant) });
  const instances = [{ position: [5, 0, 0] }, { position: [9, 0, 0] }] as const;
  const ways: [ScreenLODProps, number[]][] = [
    [{ src: '/plant.glb' }, [96, 104]],
    [{ object: plant }, [96, 104]],
    [{ object: plant, instances }, [101, 113]],
    [{ children: <Cube />, instances }, [104, 110]],
  ];
  for (const [props, span] of ways) {
    await world.show(<ScreenLOD position-x={100} {...props} />, { fetch });
    for (const isPrecise of [false, true]) {
      const { min, max } = new Box3().setFromObject(world.stage.scene, isPrecise);
      expect([min.x, max.x].map(Math.round)).toEqual(span);
    }
  }
  await world.show(
    <Drei.Bounds fit maxDuration={0.01}>
      <ScreenLOD object={plant} position-x={100} />
    </Drei.Bounds>,
  );
  expect(world.stage.camera.getWorldDirection(new Vector3()).x).toBeGreaterThan(0.9);
  expect(world.stage.camera.position.distanceTo(new Vector3(100, 0, 0))).toBeLessThan(15);
});

test('Html follows the child that holds it', async () => {
  const world = await openWorld(PLAN_VIEW);
  const ref = refTo<LODGroup>();
  await world.show(
    <ScreenLOD ref={ref}>
      <Cube />
      <Drei.Html portal={{ current: document.body }} position-y={2}>
        <span data-label="roof" style={{ display: 'block' }} />
      </Drei.Html>
    </ScreenLOD>,
  );
  await world.stage.stepUntil(() => !!labelAt('roof'));
  const [left, top] = labelAt('roof')!;
  ref.current.position.set(2, 1, 0);
  await world.frame();
  expect(labelAt('roof')).toEqual([left + 16, top - 8]);
});

test('Text and Outlines among the children look as they do without the kit', async () => {
  const world = await openWorld(CLOSE_VIEW);
  const onSync = vi.fn();
  const isReady = (): boolean => onSync.mock.calls.splice(0).length > 0;
  await expectSameAsPlain(
    world,
    (Holder) => (
      <Holder position={[0, -1, 0]}>
        <mesh>
          <boxGeometry args={[2, 2, 2]} />
          <meshBasicMaterial color="blue" />
          <Drei.Outlines thickness={4} color="lime" />
        </mesh>
        <Drei.Text font={fontUrl} characters="HI" fontSize={3} color="red" position-y={3} onSync={onSync}>
          HI
        </Drei.Text>
      </Holder>
    ),
    isReady,
  );
  expect(world.stage.countPixels(isRed)).toBeGreaterThan(100);
});

test('ContactShadows and Environment work around it', async () => {
  const world = await openWorld({ ...CLOSE_VIEW, camera: { fov: 50, position: [0, 5, 8] } });
  await expectSameAsPlain(world, (Holder) => (
    <>
      <Drei.Environment background resolution={16}>
        <mesh scale={50}>
          <boxGeometry />
          <meshBasicMaterial side={BackSide} />
        </mesh>
      </Drei.Environment>
      <Drei.ContactShadows resolution={32} color="red" scale={8} far={4} />
      <Holder position={[1, 2, 0]}>
        <mesh>
          <boxGeometry args={[2, 1, 2]} />
          <meshStandardMaterial color="blue" />
        </mesh>
      </Holder>
    </>
  ));
  expect(world.stage.countPixels((red, green) => red > green + 40)).toBeGreaterThan(50);
  expect(world.stage.countPixels(isBlue)).toBeGreaterThan(50);
});

test('ContactShadows finds a model that is small enough in its map to be baked', async () => {
  const world = await openWorld({ ...CLOSE_VIEW, camera: { fov: 50, position: [0, 10, 4] } });
  await world.show(
    <>
      <color attach="background" args={['white']} />
      <Drei.ContactShadows resolution={32} blur={0} smooth={false} color="red" scale={12} far={4} />
      <ScreenLOD object={createPlant().plant} position-y={1.5} forceLevel="coarsest" />
    </>,
  );
  expect(world.stage.countPixels((red, green) => red > green + 40)).toBeGreaterThan(50);
});

test('a mirror shows what is behind the camera', async () => {
  const world = await openWorld(CLOSE_VIEW);
  const mirror = new Reflector(new PlaneGeometry(8, 8), { textureWidth: 96, textureHeight: 96, multisample: 0 });
  await expectSameAsPlain(world, (Holder) => (
    <>
      <primitive object={mirror} />
      {[1, 1.1, 1.2, 1.3, 1.4].map((size, at) => (
        <Holder key={at} position={[2 * at - 4, at % 2 ? -2 : 2, at % 2 ? 2 : 12]}>
          <Cube size={size} color={at % 2 ? 'blue' : 'red'} />
        </Holder>
      ))}
    </>
  ));
  expect(world.stage.countPixels(isRed)).toBeGreaterThan(50);
});

test('a world in a View selects for that view, and its hidden levels take no events', async () => {
  const world = await openWorld({ ...CLOSE_VIEW, width: 64, height: 1000 });
  const track = document.body.appendChild(document.createElement('div'));
  track.style.cssText = 'position: fixed; left: 0; top: 0; width: 64px; height: 100px';
  onTestFinished(() => track.remove());
  const onClick = vi.fn();
  await world.stage.show(
    <Drei.View track={{ current: track }}>
      <Drei.PerspectiveCamera makeDefault fov={90} position-z={21} />
      {world.wrap(
        <ScreenLOD geometricErrors={[0, 0.2]}>
          <Cube size={4} color="red" onClick={() => onClick('fine')} />
          <Cube size={4} color="blue" onClick={() => onClick('coarse')} />
        </ScreenLOD>,
      )}
    </Drei.View>,
  );
  await world.settle();
  expect(isBlue(...world.stage.colorAt(32, 50))).toBe(true);
  world.stage.state.events.connect!(track);
  for (const name of ['pointerdown', 'click'])
    track.dispatchEvent(new PointerEvent(name, { clientX: 33, clientY: 48 }));
  expect(onClick.mock.calls).toEqual([['coarse']]);
});

test.each(['src', 'children', 'instances', 'levels'])('LODPart gives Outlines and Html a part of %s', async (way) => {
  const world = await openWorld(PLAN_VIEW);
  const { plant } = createPlant();
  const fetch = serve({ '/plant.glb': await toGlb(plant) });
  const onClick = vi.fn();
  const props = {
    src: { src: '/plant.glb' },
    instances: { instances: [{ position: [0, 30, 0] }, { id: 'near', position: [0, 0, 0] }] as const },
    levels: { distances: [0, 100] },
  }[way];
  const scene = (id?: string, y = 0): ReactNode => (
    <>
      <Lights />
      <ScreenLOD
        {...props}
        position-y={y}
        pixelError={0}
        parts={{ pump: { color: 'blue' } }}
        onClick={({ part }) => onClick(part?.id)}
      >
        {way !== 'src' && <primitive object={plant} />}
        {way === 'levels' && <Cube />}
        {id && (
          <LODPart id={id} instanceId={way === 'instances' ? 'near' : undefined}>
            <Drei.Outlines thickness={3} color="red" />
            <Drei.Html portal={{ current: document.body }}>
              <span data-label="part" style={{ display: 'block' }} />
            </Drei.Html>
          </LODPart>
        )}
      </ScreenLOD>
    </>
  );
  const outlined = (y: number): boolean[] =>
    [24, 48, 72].map((x) => [8, 9].some((gap) => isRed(...world.stage.colorAt(x, y + gap))));
  const showPart = async (id: string, y = 0): Promise<void> => {
    await world.show(scene(id, y), { fetch });
    await world.stage.stepUntil(() => !!labelAt('part'));
    await world.frame();
  };
  await world.show(scene(), { fetch });
  const before = world.stage.pixels();

  await showPart('tank');
  expect(outlined(48)).toEqual([false, false, true]);
  const [left, top] = labelAt('part')!;
  await showPart('hall', 2);
  expect(outlined(32)).toEqual([true, true, false]);
  expect(labelAt('part')).toEqual([left - 36, top - 16]);
  expect(isBlue(...world.stage.colorAt(24, 32))).toBe(true);
  world.stage.pointer('click', 25, 31);
  expect(onClick.mock.calls).toEqual([['pump']]);

  await world.show(scene(), { fetch });
  expectSamePicture(world.stage.pixels(), before);
  expect(world.errors).toEqual([]);
});

test('LODPart outside a ScreenLOD throws with the cure', async () => {
  const world = await openWorld();
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await expect(world.mount([<Asset key="asset" />, <LODPart key="part" id="pump" />])).rejects.toThrow(
    /needs a <ScreenLOD> above it/,
  );
});

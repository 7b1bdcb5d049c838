import { useAnimations, useGLTF } from '@react-three/drei';
import { ScreenLOD, type LODGroup, type ScreenLODProps } from 'r3f-lod';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { expect, test, vi } from 'vitest';
import { serve } from '../stream/files';
import { createPlant, Lights, toGlb } from './subjects';
import { expectSamePicture, openWorld, PLAN_VIEW } from './world-stage';

/** A two-bone arm, a sheet with a bulge morph, and three rigid balls. */
function createRig(): THREE.Group {
  const geometry = new THREE.BoxGeometry(4, 1, 1, 8).translate(2, 0, 0);
  const isForearm = (at: number): number => Number(geometry.attributes.position.getX(at) > 2);
  const numbers = { length: 4 * geometry.attributes.position.count };
  const firstOfFour = (valueAt: (vertex: number) => number) => (_none: unknown, at: number) =>
    at % 4 ? 0 : valueAt(at / 4);
  geometry.setAttribute('skinIndex', new THREE.BufferAttribute(Uint16Array.from(numbers, firstOfFour(isForearm)), 4));
  geometry.setAttribute(
    'skinWeight',
    new THREE.BufferAttribute(
      Float32Array.from(
        numbers,
        firstOfFour(() => 1),
      ),
      4,
    ),
  );
  const [shoulder, elbow] = ['shoulder', 'elbow'].map((name) => Object.assign(new THREE.Bone(), { name }));
  const arm = new THREE.SkinnedMesh(geometry, new THREE.MeshBasicMaterial({ color: 'red' }));
  arm.add(shoulder.add(elbow.translateX(2))).updateMatrixWorld();
  arm.bind(new THREE.Skeleton([shoulder, elbow]));

  const flat = new THREE.PlaneGeometry(2, 2, 6, 6).translate(-3, 0, 0);
  flat.morphAttributes.position = [flat.clone().scale(1, 2, 1).attributes.position];
  const sheet = Object.assign(new THREE.Mesh(flat, new THREE.MeshBasicMaterial({ color: 'lime' })), { name: 'sheet' });
  return new THREE.Group().add(arm, sheet, createPlant().plant.translateY(-4));
}

const BEND = new THREE.AnimationClip('bend', 1, [
  new THREE.QuaternionKeyframeTrack('elbow.quaternion', [0, 1], [0, 0, 0, 1, 0, 0, Math.SQRT1_2, Math.SQRT1_2]),
  new THREE.NumberKeyframeTrack('sheet.morphTargetInfluences', [0, 1], [0, 1]),
  new THREE.VectorKeyframeTrack('pump.position', [0, 1], [-3, 0, 0, -4, 1, 0]),
]);

function pose(rig: THREE.Object3D, seconds: number): THREE.Object3D {
  const mixer = new THREE.AnimationMixer(rig);
  mixer.clipAction(BEND).play();
  mixer.update(seconds);
  return rig;
}

function Bent({ seconds, ...props }: ScreenLODProps & { seconds: number }): ReactNode {
  const ref = useRef<LODGroup>(null);
  const [clips, setClips] = useState<THREE.AnimationClip[]>([]);
  const { actions } = useAnimations(clips, ref);
  useEffect(() => {
    if (actions.bend) Object.assign(actions.bend.play(), { time: seconds, paused: true });
  }, [actions, seconds]);
  return (
    <ScreenLOD ref={ref} src="/rig.glb" pixelError={0} onLoad={({ animations }) => setClips(animations)} {...props} />
  );
}

test('skinned and morphed meshes keep their pose at full detail', async () => {
  const world = await openWorld(PLAN_VIEW, { pixelError: 0 });
  const expected = await world.plain(
    <>
      <Lights />
      <primitive object={pose(createRig(), 0.99)} position-y={1} />
    </>,
  );
  for (const way of ['object', 'children']) {
    const rig = createRig();
    const model = way === 'object' ? { object: rig } : { children: <primitive object={rig} /> };
    await world.show(
      <>
        <Lights />
        <ScreenLOD position-y={1} {...model} />
      </>,
    );
    pose(rig, 0.99);
    expectSamePicture(await world.frame(), expected);
  }
});

test('useAnimations drives each user of a file on its own, also with instances', async () => {
  const world = await openWorld({ ...PLAN_VIEW, width: 192 });
  const rig = createRig();
  const fetch = serve({ '/rig.glb': await toGlb(rig, [BEND]) });
  const expected = await world.plain(
    <>
      <Lights />
      <primitive object={pose(clone(rig), 0.3)} position-x={-6} />
      <primitive object={pose(clone(rig), 0.9)} position-x={6} />
    </>,
  );
  await world.show(
    <>
      <Lights />
      <Bent seconds={0.3} position-x={-6} />
      <Bent seconds={0.9} instances={[{ position: [6, 0, 0] }]} />
    </>,
    { fetch },
  );
  await world.settle();
  expectSamePicture(world.stage.pixels(), expected);
});

/** As gltfjsx writes it, with a handler added. */
function Generated({ url, onPump }: { url: string; onPump(): void }): ReactNode {
  const group = useRef<THREE.Group>(null);
  const { nodes, animations } = useGLTF(url, false) as any;
  const { actions } = useAnimations(animations, group);
  useEffect(() => void Object.assign(actions.bend!.play(), { time: 0.9, paused: true }), [actions]);
  const { arm, sheet, pump } = nodes;
  return (
    <group ref={group} dispose={null}>
      <primitive object={nodes.shoulder} />
      <skinnedMesh geometry={arm.geometry} material={arm.material} skeleton={arm.skeleton} />
      <mesh
        name="sheet"
        geometry={sheet.geometry}
        material={sheet.material}
        morphTargetDictionary={sheet.morphTargetDictionary}
        morphTargetInfluences={sheet.morphTargetInfluences}
      />
      <group position={[0, -4, 0]}>
        <mesh name="pump" geometry={pump.geometry} material={pump.material} onClick={onPump} />
      </group>
    </group>
  );
}

test("gltfjsx's output plays its clips and keeps its handlers as children", async () => {
  const world = await openWorld(PLAN_VIEW);
  const rig = createRig();
  rig.children[0].name = 'arm';
  const [url, onPump] = [URL.createObjectURL(new Blob([await toGlb(rig, [BEND])])), vi.fn()];
  const model = <Generated url={url} onPump={onPump} />;
  await world.stage.show([<Lights key="lights" />, <group key="model">{model}</group>]);
  await world.stage.stepUntil(() => (world.stage.scene.getObjectByName('pump')?.position.x ?? 0) < -3);
  const expected = await world.frame();
  await world.show(
    <>
      <Lights />
      <ScreenLOD>{model}</ScreenLOD>
    </>,
  );
  expectSamePicture(world.stage.pixels(), expected, 0.1);
  expect(world.stats.objectsDrawn).toBe(3);
  world.stage.pointer('click', 17, 73);
  expect(onPump).toHaveBeenCalledOnce();
});

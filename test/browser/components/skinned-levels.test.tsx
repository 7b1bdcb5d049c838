import { useAnimations } from '@react-three/drei';
import { DitherFade, ScreenLOD, type LODEvent, type LODGroup, type LODSwitch, type ScreenLODProps } from 'r3f-lod';
import { listLevels } from 'r3f-lod/debug';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { MeshBVH } from 'three-mesh-bvh';
import { expect, test } from 'vitest';
import { describeRealModels } from '../../support/real-models';
import { createArm, createSheet } from './skinned';
import { Lights } from './subjects';
import { countLit, expectSamePicture, isBlue, isRed, openWorld, PLAN_VIEW, refTo } from './world-stage';

const ARM_TRIANGLES = 9216;
const SKEW = new THREE.Vector3(1, 2, 2).normalize();

const lit = (children: ReactNode): ReactNode => (
  <>
    <Lights />
    {children}
  </>
);

/** The triangles of a group of `geometry`, in the pose of `mesh`. */
function toPosed(mesh: THREE.Mesh, geometry: THREE.BufferGeometry, start = 0, count = Infinity): THREE.BufferGeometry {
  const indices = [...geometry.index!.array.slice(start, start + count)];
  return new THREE.BufferGeometry().setFromPoints(indices.map((at) => mesh.getVertexPosition(at, new THREE.Vector3())));
}

function measureDistance(from: THREE.BufferGeometry, to: THREE.BufferGeometry): number {
  const [tree, point, { position }] = [new MeshBVH(to), new THREE.Vector3(), from.attributes];
  let farthest = 0;
  for (let at = 0; at < position.count; at += 5)
    farthest = Math.max(farthest, tree.closestPointToPoint(point.fromBufferAttribute(position, at))!.distance);
  return farthest;
}

test.each<[string, () => THREE.Mesh, (mesh: any) => unknown]>([
  ['an arm bent by 90°', createArm, (arm) => (arm.elbow.rotation.z = Math.PI / 2)],
  ['an arm bent by 150° askew', createArm, (arm) => arm.elbow.quaternion.setFromAxisAngle(SKEW, 2.6)],
  ['an arm that is out of joint', createArm, (arm) => arm.elbow.translateY(3).scale.setScalar(1.5)],
  ['a bulged sheet', createSheet, (sheet) => (sheet.morphTargetInfluences[0] = 1)],
  ['a sheet bulged backwards, and twice as far', createSheet, (sheet) => (sheet.morphTargetInfluences[0] = -2)],
])('%s keeps its shape within the error of each level', async (_name, create, pose) => {
  const world = await openWorld(PLAN_VIEW);
  const [mesh, ref] = [create(), refTo<LODGroup>()];
  await world.show(<ScreenLOD ref={ref} object={mesh} />);
  pose(mesh);
  await world.frame();
  const source = toPosed(mesh, mesh.geometry);
  const levels = listLevels(ref.current);
  expect(levels.at(-1)!.triangles).toBeLessThan(levels[0].triangles / 20);

  const { renderer } = world.stage;
  const { renderBufferDirect } = renderer;
  let drawn = source;
  renderer.renderBufferDirect = (camera, scene, geometry, material, object, group) => {
    if (geometry.index) drawn = toPosed(mesh, geometry, group?.start, group?.count);
    renderBufferDirect.call(renderer, camera, scene, geometry, material, object, group);
  };
  for (const [level, { error, triangles }] of levels.entries()) {
    await world.mount(<ScreenLOD ref={ref} object={mesh} forceLevel={level} />);
    await world.frame();
    expect(drawn.attributes.position.count).toBe(3 * triangles);
    expect(measureDistance(source, drawn), `level ${level}`).toBeLessThanOrEqual(error! + 1e-5);
  }
});

test.each(['object', 'children', 'instances'])('as %s, they look the same with far fewer triangles', async (way) => {
  const world = await openWorld({ ...PLAN_VIEW, width: 192, height: 128, camera: { zoom: 12, position: [0, 20, 50] } });
  const create = (): THREE.Group => new THREE.Group().add(createArm(), createSheet().translateX(-4));
  const pose = ({ children: [arm, sheet] }: THREE.Group): void => {
    arm.getObjectByName('elbow')!.rotation.z = Math.PI / 2;
    (sheet as THREE.Mesh).morphTargetInfluences![0] = 1;
  };
  const [plain, model] = [create(), create()];
  pose(plain);
  const expected = await world.plain(lit(<primitive object={plain} position-y={-1} />));
  const fields = (): unknown[] =>
    (model.children as THREE.Mesh[]).flatMap((mesh) => [mesh.geometry.toJSON(), mesh.material, mesh.frustumCulled]);
  for (const { geometry } of model.children as THREE.Mesh[]) geometry.computeBoundingSphere();
  const before = fields();
  const props: Record<string, ScreenLODProps> = {
    object: { object: model, position: [0, -1, 0] },
    children: { children: <primitive object={model} />, position: [0, -1, 0] },
    instances: { object: model, instances: [{ position: [0, -1, 0] }, { position: [99, 0, 0] }] },
  };
  await world.show(lit(<ScreenLOD {...props[way]} />));
  pose(model);
  expectSamePicture(await world.frame(), expected, 0.02);
  expect(world.stage.drawn.triangles).toBeLessThan(ARM_TRIANGLES / 5);
  expect(world.stats.triangles).toBe(world.stage.drawn.triangles);
  expect(fields()).toEqual(before);
  expect(world.errors).toEqual([]);
});

test('a limb that leaves its bounds at rest is drawn, hit and measured where it is', async () => {
  const world = await openWorld(PLAN_VIEW);
  const [arm, ref] = [createArm(), refTo<LODGroup>()];
  const parts: unknown[] = [];
  const onClick = ({ part }: LODEvent<MouseEvent>): unknown => parts.push(part?.id);
  await world.show(lit(<ScreenLOD ref={ref} object={arm} position={[-4.5, -20, 0]} onClick={onClick} />));
  expect(world.stage.drawn.triangles).toBe(0);
  arm.elbow.position.y = 20;
  await world.frame();
  expect(isRed(...world.stage.colorAt())).toBe(true);
  world.stage.pointer('click');
  expect(parts).toEqual(['arm']);
  expect(ref.current.getPartBounds('arm').max.y).toBeCloseTo(0.5);
});

test('a figure switches with hysteresis, and in a fade covers each pixel once', async () => {
  const world = await openWorld(PLAN_VIEW, { hysteresis: 0.2, fadeDuration: 0.4 });
  const [arm, switches] = [createArm(), [] as LODSwitch[]];
  arm.material = new THREE.MeshBasicMaterial({ color: 'red', transparent: true, opacity: 0.5 }) as never;
  const show = (pixelError: number): Promise<void> =>
    world.mount(<ScreenLOD object={arm} position-x={-3} pixelError={pixelError} />, {
      onSwitch: (event) => switches.push(event),
    });
  await show(0);
  await world.settle();
  const [whole, color] = [countLit(world.stage.pixels()), world.stage.colorAt()];
  await show(0.3);
  for (let frame = 0; frame < 3; frame++) await world.frame(0.1);
  expect(world.stage.drawn.draws).toBe(2);
  expect(world.stage.countPixels((red) => red === color[0])).toBeGreaterThan(0.98 * whole);
  await world.settle();
  expect(switches).toMatchObject([{ from: 0, reason: 'coarsened' }]);

  const limit = switches[0].pixelError!;
  for (const share of [0.99, 1.01, 0.99, 1.1]) await show(limit * share).then(() => world.frame());
  expect(switches.map(({ reason }) => reason)).toEqual(['coarsened', 'refined']);
});

test('a figure takes styles, dissolves, casts its shadow and keeps its materials apart', async () => {
  const world = await openWorld({ ...PLAN_VIEW, shadows: 'percentage' });
  const create = (): THREE.Mesh => {
    const arm = createArm();
    arm.elbow.rotation.z = 1;
    arm.geometry.groups[0].count /= 2;
    const materials = ['red', 'lime', 'yellow'].map((color) => new THREE.MeshLambertMaterial({ color }));
    return Object.assign(arm, { material: materials, castShadow: true, frustumCulled: false }).translateX(-3);
  };
  const scene = (children: ReactNode): ReactNode => (
    <>
      <directionalLight position={[3, 6, 10]} intensity={3} castShadow />
      <mesh position-z={-3} receiveShadow>
        <planeGeometry args={[12, 12]} />
        <meshLambertMaterial />
      </mesh>
      {children}
    </>
  );
  const expected = await world.plain(scene(<primitive object={create()} />));
  const arm = create();
  const show = (visible: boolean, color?: string): Promise<void> =>
    world.show(
      scene(
        <DitherFade visible={visible}>
          <ScreenLOD parts={{ arm: { color } }}>
            <primitive object={arm} />
          </ScreenLOD>
        </DitherFade>,
      ),
    );
  await show(true);
  expectSamePicture(world.stage.pixels(), expected, 0.002);
  expect(world.stage.drawn.shadowTriangles).toBeLessThan(ARM_TRIANGLES / 4);
  const redPixels = world.stage.countPixels(isRed);
  await show(true, 'blue');
  expect(world.stage.countPixels(isBlue)).toBeGreaterThanOrEqual(0.9 * redPixels);
  await show(false);
  expect(world.stage.drawn.triangles).toBeLessThanOrEqual(2);
});

test('an edit to a figure shows in the next frame, and a broken one is reported and still drawn', async () => {
  const world = await openWorld(PLAN_VIEW);
  const arm = createArm();
  await world.show(lit(<ScreenLOD object={arm} position-x={-3} />));
  const before = world.stage.countPixels();
  arm.geometry = arm.geometry.clone().scale(1, 2, 2);
  expect(countLit(await world.frame())).toBeGreaterThan(1.9 * before);
  await world.settle();
  expect(world.stage.drawn.triangles).toBeLessThan(ARM_TRIANGLES / 5);

  arm.geometry.attributes.skinWeight.setX(0, 5).needsUpdate = true;
  await world.settle();
  expect(world.errors).toEqual([expect.stringMatching(/full detail.*normalizeSkinWeights/)]);
  expect(world.stage.drawn.triangles).toBe(ARM_TRIANGLES);
});

function Playing({ clip, share, ...props }: ScreenLODProps & { clip: string; share: number }): ReactNode {
  const ref = useRef<LODGroup>(null);
  const [clips, setClips] = useState<THREE.AnimationClip[]>([]);
  const { actions, mixer } = useAnimations(clips, ref);
  useEffect(() => {
    const action = actions[clip];
    if (action) Object.assign(action.play(), { time: share * action.getClip().duration, paused: true });
    return () => void mixer.stopAllAction();
  }, [actions, mixer, clips, clip, share]);
  return <ScreenLOD ref={ref} onLoad={({ animations }) => setClips(animations)} {...props} />;
}

describeRealModels((files) => {
  test.each(files.filter((file) => file.startsWith('animated/')))(
    '%s looks the same through its clips, with fewer triangles when small',
    async (file) => {
      const src = `/models/${file}`;
      const { scene, animations } = await new GLTFLoader().loadAsync(src);
      scene.traverse((object) => (object.frustumCulled = false));
      const { center, radius } = new THREE.Box3().setFromObject(scene, true).getBoundingSphere(new THREE.Sphere());
      const mixer = new THREE.AnimationMixer(scene);
      for (const [sizePx, ceiling] of [
        [150, 0.12],
        [40, 0.2],
        [12, 0.35],
      ]) {
        const camera = { zoom: sizePx / 2 / radius, near: -9 * radius, far: 9 * radius };
        const view = { width: sizePx + 20, height: sizePx + 20, orthographic: true, camera, gl: { antialias: true } };
        const [plain, world] = [await openWorld(view), await openWorld(view)];
        for (const { stage } of [plain, world]) {
          stage.camera.position.set(0.6, 0.3, 1).multiplyScalar(radius).add(center);
          stage.camera.lookAt(center);
        }
        for (const clip of animations.slice(0, 2)) {
          mixer.stopAllAction().clipAction(clip).play();
          mixer.setTime(0.4 * clip.duration);
          const expected = await plain.plain(lit(<primitive object={scene} />));
          await world.show(lit(<Playing src={src} clip={clip.name} share={0.4} />));
          await world.settle();
          expectSamePicture(world.stage.pixels(), expected, ceiling);
        }
        if (sizePx === 12) expect(world.stage.drawn.triangles).toBeLessThan(plain.stage.drawn.triangles / 2);
      }
    },
  );
});

test('stats count the draws of animated meshes', async () => {
  const world = await openWorld(PLAN_VIEW);
  const instances = [-3, 0, 3, 100].map((y) => ({ position: [-3, y, 0] as const }));
  await world.show(lit(<ScreenLOD object={createArm(12, 23)} instances={instances} />));
  expect([world.stats.draws, world.stage.drawn.draws]).toEqual([3, 3]);
});

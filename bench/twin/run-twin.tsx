import type { LODGroup } from 'r3f-lod';
import { Group, Mesh, type BatchedMesh, type Object3D } from 'three';
import { SceneClock } from '../../scenes/Copies';
import { FAR_M, FOV_DEGREES, listMeshes } from '../../scenes/scene-data';
import { Surroundings } from '../../scenes/Surroundings';
import { CASES } from '../cases';
import { createWebGL } from '../page/graphics';
import { Stage } from '../page/stage';
import { pose } from '../page/time-view';
import { SETUPS, type SetupName } from '../setups';
import type { Setup } from '../setups/setup';
import { timePicks, type PickResult } from './pick';
import { timeRecoloring, type RecolorResult } from './recolor';

export interface TwinRequest {
  scene: string;
  setup: SetupName;
  /** Gives a peer a `three-mesh-bvh` tree for each geometry, beside its own BVH over the copies. */
  hasMeshTrees?: boolean;
  recolors?: boolean;
  small: boolean;
}

export interface TwinResult {
  picks: PickResult;
  recolorings: RecolorResult[];
}

const SIZE_PX = { width: 1280, height: 720 };

export async function runTwin(request: TwinRequest): Promise<TwinResult> {
  const scene = await CASES[request.scene].createScene(request.small);
  const stage = await new Stage(createWebGL({})).open({ ...SIZE_PX, camera: { fov: FOV_DEGREES, far: FAR_M } });
  const [rig, [view], root] = [{ stage, clock: { elapsedTime: 0 } }, scene.views, new Group()];
  pose(rig, view, 0);
  const setup: Setup = await SETUPS[request.setup]();
  const target = { renderer: stage.graphics.renderer, camera: stage.camera, heightPx: SIZE_PX.height };
  const { element, isSettled = () => true } = await setup.mount(scene, target);
  await stage.show(
    <SceneClock value={rig.clock}>
      <Surroundings scene={scene} />
      <primitive object={root}>{element}</primitive>
    </SceneClock>,
  );
  if (request.hasMeshTrees) await addMeshTrees(root);
  const settle = async (): Promise<void> => {
    // One answer may be about the frame before.
    for (let twice = 0; twice < 2; twice++) await stage.stepUntil(isSettled);
  };
  await settle();

  const picks = await timePicks(root, stage.camera, settle);
  return { picks, recolorings: request.recolors ? await timeRecoloring(findMostParts(root), rig, view, settle) : [] };
}

async function addMeshTrees(root: Object3D): Promise<void> {
  const { acceleratedRaycast, computeBatchedBoundsTree, computeBoundsTree } = await import('three-mesh-bvh');
  Mesh.prototype.raycast = acceleratedRaycast;
  for (const mesh of listMeshes(root)) {
    if ('isBatchedMesh' in mesh) computeBatchedBoundsTree.call(mesh as BatchedMesh);
    else computeBoundsTree.call(mesh.geometry);
  }
}

function findMostParts(root: Object3D): LODGroup {
  const models: LODGroup[] = [];
  root.traverse((object) => 'getParts' in object && models.push(object as LODGroup));
  return models.reduce((most, next) => (next.getParts().length > most.getParts().length ? next : most));
}

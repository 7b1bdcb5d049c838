import type { DirectionalLight } from 'three';
import { SceneClock } from '../../scenes/Copies';
import {
  countSceneCopies,
  countSceneTriangles,
  FAR_M,
  FOV_DEGREES,
  TONE_MAPPING,
  type SceneData,
  type SceneView,
} from '../../scenes/scene-data';
import { Surroundings } from '../../scenes/Surroundings';
import { CASES } from '../cases';
import { SETUPS, SETUPS_ON_WEBGPU, type SetupName } from '../setups';
import { plain } from '../setups/plain';
import type { Mounted, Setup } from '../setups/setup';
import { createWebGL, createWebGPU } from './graphics';
import { LongTasks } from './long-tasks';
import { hashScene } from './scene-key';
import { Stage } from './stage';
import { drawFrame, pose, RUN_UP_FRAMES, timeView, type Rig, type ViewResult } from './time-view';

export interface SceneRequest {
  scene: string;
  /** All of them when empty. */
  views: string[];
  small: boolean;
  isMainOnly: boolean;
  antialias: boolean;
}

export interface SceneFacts {
  sceneKey: string;
  sceneTriangles: number;
  sceneCopies: number;
  usesWebGPU: boolean;
}

/** All times run from the scene's data being ready, in dry frames. */
export interface StartUp {
  /** To the end of the first frame that has every copy. */
  mountMs: number;
  /** To the first view being settled. */
  settleMs: number;
  /** Up to React's commit, and from then on, while the kit builds its levels. */
  longestMountTaskMs: number;
  longestBuildTaskMs: number;
  /** JavaScript objects and array buffers that the set-up added to the main thread. */
  heapBytes: number;
}

export interface SetupResult extends SceneFacts, StartUp {
  views: ViewResult[];
}

const WIDTH_PX = 1280;
const HEIGHT_PX = 720;
/** Where a scene has no reference, a frame with more than this is not worth the wait either. */
const MOST_TRIANGLES_WITHOUT_REFERENCE = 5e6;

export async function runSetup(request: SceneRequest, name: SetupName): Promise<SetupResult> {
  const setup: Setup = await SETUPS[name]();
  const usesWebGPU = SETUPS_ON_WEBGPU.includes(name);
  const { scene, views, rig } = await open(request, usesWebGPU);
  pose(rig, views[0], RUN_UP_FRAMES);
  const { mounted, ...startUp } = await start(rig, scene, setup);

  const limit = CASES[request.scene].isTooLargeForReference ? MOST_TRIANGLES_WITHOUT_REFERENCE : Infinity;
  // The meshlet pipeline draws far more in its first frames, so it goes through the views once before it is timed.
  if (usesWebGPU) for (const view of views) await timeView(rig, mounted, view, limit);
  const results: ViewResult[] = [];
  for (const view of views) results.push(await timeView(rig, mounted, view, request.isMainOnly ? 0 : limit));
  return { ...scene.facts, usesWebGPU, ...startUp, views: results };
}

/** The full-detail picture of each view, untimed. */
export async function drawReferences(request: SceneRequest, usesWebGPU: boolean): Promise<Record<string, string>> {
  const { scene, views, rig } = await open(request, usesWebGPU);
  await show(rig, scene, plain.mount(scene));
  const pictures: Record<string, string> = {};
  for (const view of views) {
    pose(rig, view, 0);
    pictures[view.name] = (await drawFrame(rig.stage, 'whole', true)).picture!;
  }
  return pictures;
}

async function open(request: SceneRequest, usesWebGPU: boolean) {
  const { createScene, hasShadows } = CASES[request.scene];
  const scene = await createScene(request.small);
  // Before any set-up has altered the scene.
  const facts = {
    sceneKey: hashScene(scene),
    sceneTriangles: countSceneTriangles(scene),
    sceneCopies: countSceneCopies(scene),
  };
  const asked: SceneView[] = scene.views.filter(({ name }) => request.views.includes(name));
  const graphics = await (usesWebGPU ? createWebGPU : createWebGL)({ antialias: request.antialias });
  const camera = { fov: FOV_DEGREES, far: FAR_M };
  const stage = await new Stage(graphics).open({
    width: WIDTH_PX,
    height: HEIGHT_PX,
    camera,
    shadows: hasShadows && 'percentage',
  });
  graphics.renderer.toneMapping = TONE_MAPPING;
  return {
    scene: { ...scene, facts },
    views: asked.length > 0 ? asked : scene.views,
    rig: { stage, clock: { elapsedTime: 0 } },
  };
}

async function start(rig: Rig, scene: SceneData, setup: Setup): Promise<StartUp & { mounted: Mounted }> {
  const { stage } = rig;
  const { renderer, counter } = stage.graphics;
  const shadowTexelM = renderer.shadowMap.enabled ? findShadowTexelM(scene) : undefined;
  const longTasks = new LongTasks(counter ? (renderer.getContext() as WebGL2RenderingContext) : undefined);
  const bytesBefore = measureHeap();
  await longTasks.takeLongestMs();

  const startMs = performance.now();
  const mounted = await setup.mount(scene, { renderer, camera: stage.camera, heightPx: HEIGHT_PX, shadowTexelM });
  await show(rig, scene, mounted);
  const longestMountTaskMs = await longTasks.takeLongestMs();
  await stage.stepUntil(mounted.hasAllCopies ?? (() => true));
  const mountMs = performance.now() - startMs;
  if (mounted.isSettled) await stage.stepUntil(mounted.isSettled);
  const settleMs = performance.now() - startMs;
  const longestBuildTaskMs = await longTasks.takeLongestMs();
  return { mounted, mountMs, settleMs, longestMountTaskMs, longestBuildTaskMs, heapBytes: measureHeap() - bytesBefore };
}

function show({ stage, clock }: Rig, scene: SceneData, { element }: Mounted): Promise<void> {
  return stage.show(
    <SceneClock value={clock}>
      <Surroundings scene={scene} />
      {element}
    </SceneClock>,
  );
}

function findShadowTexelM({ lights }: SceneData): number {
  const { camera, mapSize } = (lights.getObjectByProperty('isDirectionalLight', true) as DirectionalLight).shadow;
  return (camera.right - camera.left) / mapSize.width;
}

function measureHeap(): number {
  // Twice, as array buffers are swept after the collection that finds them dead.
  globalThis.gc!();
  globalThis.gc!();
  return (performance as Performance & { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize;
}

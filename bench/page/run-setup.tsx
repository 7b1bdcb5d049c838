import { SceneClock } from '../../scenes/Copies';
import { countSceneTriangles, type SceneData, type SceneView } from '../../scenes/scene-data';
import { Surroundings } from '../../scenes/Surroundings';
import { CASES } from '../cases';
import { SETUPS, SETUPS_ON_WEBGPU, type SetupName } from '../setups';
import { plain } from '../setups/plain';
import type { Mounted, Setup } from '../setups/setup';
import { createWebGL, createWebGPU } from './graphics';
import { hashScene } from './scene-key';
import { createStage } from './stage';
import { drawFrame, pose, RUN_UP_FRAMES, timeView, type Rig, type ViewResult } from './time-view';

export interface SceneRequest {
  scene: string;
  /** All of them when empty. */
  views: string[];
  small: boolean;
  antialias: boolean;
}

export interface SetupResult {
  sceneKey: string;
  sceneTriangles: number;
  usesWebGPU: boolean;
  /** From the scene's data being ready to the first view being settled, with drawing paused. */
  settleMs: number;
  /** In that time. Browsers report only tasks of 50 ms or more, so 0 means that all were shorter. */
  longestTaskMs: number;
  /** JavaScript objects and array buffers of the main thread, the scene's own included. */
  heapBytes: number;
  views: ViewResult[];
}

const WIDTH_PX = 1280;
const HEIGHT_PX = 720;

export async function runSetup(request: SceneRequest, name: SetupName): Promise<SetupResult> {
  const setup: Setup = await SETUPS[name]();
  const usesWebGPU = SETUPS_ON_WEBGPU.includes(name);
  const { scene, views, rig } = await open(request, usesWebGPU);
  const facts = { sceneKey: hashScene(scene), sceneTriangles: countSceneTriangles(scene), usesWebGPU };
  if (views.length === 0) return { ...facts, settleMs: 0, longestTaskMs: 0, heapBytes: 0, views: [] };
  pose(rig, views[0], RUN_UP_FRAMES);

  const stopWatching = await watchLongTasks();
  const startMs = performance.now();
  const mounted = await setup.mount(scene, { renderer: rig.renderer, camera: rig.stage.camera, heightPx: HEIGHT_PX });
  await show(rig, scene, mounted);
  await rig.stage.settle(mounted.isSettled ?? (() => true));
  const settleMs = performance.now() - startMs;
  const longestTaskMs = await stopWatching();

  const results: ViewResult[] = [];
  for (const view of views) results.push(await timeView(rig, mounted, view));
  return { ...facts, settleMs, longestTaskMs, heapBytes: measureHeap(), views: results };
}

/** The full-detail picture of each view, untimed. */
export async function drawReferences(request: SceneRequest, usesWebGPU: boolean): Promise<Record<string, string>> {
  const { scene, views, rig } = await open(request, usesWebGPU);
  await show(rig, scene, plain.mount(scene));
  const pictures: Record<string, string> = {};
  for (const view of views) {
    pose(rig, view, 0);
    pictures[view.name] = (await drawFrame(rig, true)).picture!;
  }
  return pictures;
}

async function open(
  request: SceneRequest,
  usesWebGPU: boolean,
): Promise<{ scene: SceneData; views: SceneView[]; rig: Rig }> {
  const scene = await CASES[request.scene].createScene(request.small);
  const views = scene.views.filter(({ name }) => request.views.length === 0 || request.views.includes(name));
  const graphics = await (usesWebGPU ? createWebGPU : createWebGL)(request.antialias);
  const stage = await createStage(graphics, WIDTH_PX, HEIGHT_PX);
  return { scene, views, rig: { ...graphics, stage, clock: { elapsedTime: 0 } } };
}

function show({ stage, clock }: Rig, scene: SceneData, { element }: Mounted): Promise<void> {
  return stage.show(
    <SceneClock value={clock}>
      <Surroundings scene={scene} />
      {element}
    </SceneClock>,
  );
}

/** Returns a function that stops the watch and gives the longest task. */
async function watchLongTasks(): Promise<() => Promise<number>> {
  const nextTask = () => new Promise((resolve) => setTimeout(resolve));
  // The task that made the scene is nobody's fault.
  await nextTask();
  const tasks: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: 'longtask' });
  return async () => {
    await nextTask();
    tasks.push(...observer.takeRecords());
    observer.disconnect();
    return Math.max(0, ...tasks.map((task) => task.duration));
  };
}

function measureHeap(): number {
  globalThis.gc!();
  return (performance as Performance & { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize;
}

import type { SceneView } from '../../scenes/scene-data';
import type { Mounted } from '../setups/setup';
import type { Graphics } from './graphics';
import { FRAME_SECONDS, type Stage } from './stage';

export interface ViewResult {
  view: string;
  /** Medians, and how many frames each is of. */
  frameMs: number;
  frames: number;
  mainThreadMs: number;
  mainThreadFrames: number;
  /** Of the last frame, which is also the picture. */
  triangles: number;
  draws: number;
  picture: string;
}

export interface Rig extends Graphics {
  stage: Stage;
  clock: { elapsedTime: number };
  /** How long the last whole frame took; undefined before the first. */
  lastFrameMs?: number;
}

/** The camera travels for this long before it reaches the view's pose, so fades are under way as in real use. */
export const RUN_UP_FRAMES = 90;
const MOST_TIMED_FRAMES = 9;
const PHASE_BUDGET_MS = 2000;

/** Sets the camera and the moving things to where they are, that many frames before the picture. */
export function pose({ stage: { camera }, clock }: Rig, view: SceneView, framesLeft: number): void {
  clock.elapsedTime = -framesLeft * FRAME_SECONDS;
  camera.position.fromArray(view.position);
  camera.lookAt(...view.target);
  camera.position.fromArray(view.position.map((value, axis) => value + view.velocity[axis] * clock.elapsedTime));
  camera.near = view.nearM;
  camera.updateProjectionMatrix();
}

/**
 * Travels to the view's pose. The main thread is timed over the first frames, which are dry, so that it never waits
 * for the GPU; whole frames are timed over the last. Slow set-ups get fewer of each, and jump the gap.
 */
export async function timeView(rig: Rig, { isSettled, countDrawn }: Mounted, view: SceneView): Promise<ViewResult> {
  pose(rig, view, RUN_UP_FRAMES);
  await rig.stage.settle(isSettled ?? (() => true));
  // The first frame compiles and uploads. The next shows how many fit the budget, unless that is plainly one.
  rig.lastFrameMs ??= (await drawFrame(rig)).frameMs;
  if (rig.lastFrameMs < 2 * PHASE_BUDGET_MS || !rig.counter) rig.lastFrameMs = (await drawFrame(rig)).frameMs;
  const frames = Math.max(1, Math.min(MOST_TIMED_FRAMES, Math.floor(PHASE_BUDGET_MS / rig.lastFrameMs)));

  const dry: Frame[] = [];
  if (rig.counter) {
    rig.counter.isDry = true;
    const deadlineMs = performance.now() + PHASE_BUDGET_MS;
    for (let left = RUN_UP_FRAMES - 1; left >= frames && (dry.length < 3 || performance.now() < deadlineMs); left--) {
      pose(rig, view, left);
      dry.push(await drawFrame(rig));
    }
    rig.counter.isDry = false;
  }

  const whole: Frame[] = [];
  for (let left = frames - 1; left >= 0; left--) {
    pose(rig, view, left);
    whole.push(await drawFrame(rig, left === 0));
  }
  rig.lastFrameMs = median(whole.map((frame) => frame.frameMs));
  const { triangles, draws } = rig.counter ?? (await countDrawn!());
  // WebGPU calls never wait for the GPU, so there the whole frames serve.
  const mainThread = rig.counter ? dry : whole;
  return {
    view: view.name,
    frameMs: rig.lastFrameMs,
    frames,
    mainThreadMs: median(mainThread.map((frame) => frame.mainThreadMs)),
    mainThreadFrames: mainThread.length,
    triangles,
    draws,
    picture: whole.at(-1)!.picture!,
  };
}

interface Frame {
  mainThreadMs: number;
  frameMs: number;
  /** A PNG data URL. */
  picture?: string;
}

export async function drawFrame({ stage, counter, finish, renderer }: Rig, takePicture = false): Promise<Frame> {
  // Workers' replies and the renderer's own callbacks get their turn between frames, as they would in an app.
  await new Promise((resolve) => setTimeout(resolve));
  if (counter) counter.triangles = counter.draws = 0;
  const startMs = performance.now();
  stage.step();
  const mainThreadMs = performance.now() - startMs;
  // A WebGPU canvas keeps its picture only until the task ends, so it is copied before the wait.
  const copy = takePicture && !counter ? createImageBitmap(renderer.domElement) : renderer.domElement;
  await finish();
  const frameMs = performance.now() - startMs;
  return { mainThreadMs, frameMs, picture: takePicture ? toDataUrl(await copy) : undefined };
}

function toDataUrl(image: ImageBitmap | HTMLCanvasElement): string {
  const canvas = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height });
  canvas.getContext('2d', { willReadFrequently: true })!.drawImage(image, 0, 0);
  return canvas.toDataURL();
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

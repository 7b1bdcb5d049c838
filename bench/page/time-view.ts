import type { SceneView } from '../../scenes/scene-data';
import type { Mounted } from '../setups/setup';
import type { DrawMode, Drawn } from './draw-counter';
import { FRAME_SECONDS, type Stage } from './stage';

export interface Timing {
  medianMs: number;
  frames: number;
}

/** The counts are medians of the frames that time the main thread. The picture is of the view's own pose. */
export interface ViewResult extends Drawn {
  view: string;
  mainThread: Timing;
  /** Both are missing where no whole frame was drawn. */
  wholeFrame?: Timing;
  picture?: string;
}

export interface Rig {
  stage: Stage;
  clock: { elapsedTime: number };
}

interface Frame {
  mainThreadMs: number;
  frameMs: number;
  drawn: Drawn;
  /** A PNG data URL. */
  picture?: string;
}

/** The camera travels for this long before it reaches the view's pose, so fades are under way as in real use. */
export const RUN_UP_FRAMES = 90;
const MOST_WHOLE_FRAMES = 9;
const FEWEST_DRY_FRAMES = 5;
const DRY_BUDGET_MS = 2000;
const WHOLE_BUDGET_MS = 5000;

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
 * Travels through the view's pose. The main thread is timed on the way there, in dry frames, so that it never waits for
 * the GPU. Whole frames are timed from the pose on, unless they have more than `mostTriangles`. Slow set-ups get fewer
 * frames of each kind.
 */
export async function timeView(
  rig: Rig,
  mounted: Mounted,
  view: SceneView,
  mostTriangles: number,
): Promise<ViewResult> {
  const { stage } = rig;
  const drawAt = (framesLeft: number, mode: DrawMode): Promise<Frame> => {
    pose(rig, view, framesLeft);
    return drawFrame(stage, mode, mode === 'whole' && framesLeft === 0);
  };
  pose(rig, view, RUN_UP_FRAMES);
  await stage.stepUntil(mounted.isSettled ?? (() => true));

  const dry =
    stage.graphics.counter &&
    (await repeat(FEWEST_DRY_FRAMES, RUN_UP_FRAMES - 3, DRY_BUDGET_MS, (at) => drawAt(RUN_UP_FRAMES - 1 - at, 'dry')));
  if (dry && stage.drawn.triangles + stage.drawn.shadowTriangles > mostTriangles)
    return { view: view.name, ...summarize(dry) };

  // Two, since a pipeline that culls against the last frame's depth needs a last frame.
  for (const framesLeft of [2, 1]) await drawAt(framesLeft, 'warm-up');
  const whole = await repeat(1, MOST_WHOLE_FRAMES, WHOLE_BUDGET_MS, async (at) => {
    const frame = await drawAt(-at, 'whole');
    return { ...frame, drawn: { ...frame.drawn, ...(await mounted.countDrawn?.()) } };
  });
  return {
    view: view.name,
    // WebGPU calls never wait for the GPU, so there the whole frames serve.
    ...summarize(dry ?? whole),
    wholeFrame: toTiming(whole, 'frameMs'),
    picture: whole[0].picture,
  };
}

export async function drawFrame(stage: Stage, mode: DrawMode, takesPicture: boolean): Promise<Frame> {
  const { renderer, counter, finish } = stage.graphics;
  // Workers' replies and the renderer's own callbacks get their turn between frames, as they would in an app.
  await new Promise((resolve) => setTimeout(resolve));
  stage.mode = mode;
  const startMs = performance.now();
  stage.step();
  const mainThreadMs = performance.now() - startMs;
  // A WebGPU canvas keeps its picture only until the task ends, so it is copied before the wait.
  const copy = takesPicture && !counter ? createImageBitmap(renderer.domElement) : renderer.domElement;
  await finish();
  const frameMs = performance.now() - startMs;
  return { mainThreadMs, frameMs, drawn: stage.drawn, picture: takesPicture ? toDataUrl(await copy) : undefined };
}

async function repeat(
  fewest: number,
  most: number,
  budgetMs: number,
  draw: (at: number) => Promise<Frame>,
): Promise<Frame[]> {
  const frames: Frame[] = [];
  const deadlineMs = performance.now() + budgetMs;
  while (frames.length < fewest || (frames.length < most && performance.now() < deadlineMs))
    frames.push(await draw(frames.length));
  return frames;
}

function toDataUrl(image: ImageBitmap | HTMLCanvasElement): string {
  const canvas = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height });
  canvas.getContext('2d', { willReadFrequently: true })!.drawImage(image, 0, 0);
  return canvas.toDataURL();
}

function summarize(frames: Frame[]): Drawn & Pick<ViewResult, 'mainThread'> {
  const drawn = { ...frames[0].drawn };
  for (const key of Object.keys(drawn) as (keyof Drawn)[]) drawn[key] = median(frames.map((frame) => frame.drawn[key]));
  return { ...drawn, mainThread: toTiming(frames, 'mainThreadMs') };
}

function toTiming(frames: Frame[], key: 'mainThreadMs' | 'frameMs'): Timing {
  return { medianMs: median(frames.map((frame) => frame[key])), frames: frames.length };
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

import { createLODStore, LODWorld } from 'r3f-lod';
import { createWebGL } from '../../bench/page/graphics';
import { readCanvas } from '../../bench/page/pictures';
import { Stage } from '../../bench/page/stage';
import { drawFrame, pose } from '../../bench/page/time-view';
import { SceneClock } from '../../scenes/Copies';
import { KitModels } from '../../scenes/KitModels';
import { PlainModels } from '../../scenes/PlainModels';
import { FAR_M, FOV_DEGREES, TONE_MAPPING, type SceneData } from '../../scenes/scene-data';
import { Surroundings } from '../../scenes/Surroundings';
import { measureOffPixels, type Picture } from '../../src/levels/off-pixels';

export interface Result {
  view: string;
  plainMs: number;
  kitMs: number;
  plainTriangles: number;
  kitTriangles: number;
  offPercent: number;
}

interface Run {
  scene: SceneData;
  /** Gets the canvas, which fills it. */
  container: HTMLElement;
  signal: AbortSignal;
  onStatus(text: string): void;
  onResult(result: Result): void;
}

const MOST_FRAMES = 60;
const FEWEST_FRAMES = 3;
const MS_PER_VIEW = 1500;

/** Times each of a scene's views with plain three and then with the kit, and compares their pictures. */
export async function runBenchmark({ scene, container, signal, onStatus, onResult }: Run): Promise<void> {
  const canvas = container.appendChild(document.createElement('canvas'));
  const graphics = createWebGL({ canvas, antialias: true });
  const size = { width: container.clientWidth, height: container.clientHeight };
  const stage = await new Stage(graphics).open({ ...size, camera: { fov: FOV_DEGREES, far: FAR_M } });
  const rig = { stage, clock: { elapsedTime: 0 } };
  const store = createLODStore();
  const show = async (hasKit: boolean): Promise<void> => {
    await stage.show(
      <SceneClock value={rig.clock}>
        <Surroundings scene={scene} />
        {hasKit ? (
          <LODWorld store={store}>
            <KitModels scene={scene} />
          </LODWorld>
        ) : (
          <PlainModels scene={scene} />
        )}
      </SceneClock>,
    );
    stage.state.gl.toneMapping = TONE_MAPPING;
  };

  try {
    await show(false);
    const plain = [];
    for (const view of scene.views) {
      onStatus(`Timing the ${view.name} view without the kit`);
      pose(rig, view, 0);
      plain.push(await timeFrames(stage, signal));
    }
    await show(true);
    for (const [at, view] of scene.views.entries()) {
      pose(rig, view, 0);
      stage.step();
      await stage.stepUntil(() => {
        const { settled, stats } = store.getState();
        onStatus(`Building levels: ${stats.progress.done} of ${stats.progress.total}`);
        return settled || signal.aborted;
      });
      onStatus(`Timing the ${view.name} view with the kit`);
      const kit = await timeFrames(stage, signal);
      onResult({
        view: view.name,
        plainMs: plain[at].medianMs,
        kitMs: kit.medianMs,
        plainTriangles: plain[at].triangles,
        kitTriangles: kit.triangles,
        offPercent: measureOffPixels(plain[at].picture, kit.picture).percentOfFrame,
      });
    }
  } finally {
    await stage.dispose();
    canvas.remove();
  }
}

async function timeFrames(
  stage: Stage,
  signal: AbortSignal,
): Promise<{ medianMs: number; triangles: number; picture: Picture }> {
  // The first frame compiles and uploads.
  await drawFrame(stage, 'whole', false);
  const picture = readCanvas(stage.state.gl);
  const times: number[] = [];
  const endMs = performance.now() + MS_PER_VIEW;
  while (times.length < FEWEST_FRAMES || (times.length < MOST_FRAMES && performance.now() < endMs)) {
    signal.throwIfAborted();
    // A hair's turn, so that the kit selects anew in each frame, as it does for a moving camera.
    stage.camera.rotateY(1e-5);
    times.push((await drawFrame(stage, 'whole', false)).frameMs);
  }
  return { medianMs: times.sort((a, b) => a - b)[times.length >> 1], triangles: stage.drawn.triangles, picture };
}

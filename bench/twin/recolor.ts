import type { LODGroup, LODPartStyle } from 'r3f-lod';
import { Color } from 'three';
import type { SceneView } from '../../scenes/scene-data';
import { pose, RUN_UP_FRAMES, type Rig } from '../page/time-view';

export interface RecolorResult {
  pattern: string;
  parts: number;
  /** Medians of the main thread's time for a frame, the calls of `setPart` included. */
  stillMs: number;
  recoloredMs: number;
}

const SCALE = Array.from({ length: 256 }, (_none, at) => new Color().setHSL(at / 384, 1, 0.5).getStyle());

/** For each frame: which half of the parts is set, and whether their styles are taken away. */
const PATTERNS: Record<string, (frame: number) => { half: number; clears: boolean }> = {
  'the same parts': () => ({ half: 0, clears: false }),
  'other parts each frame': (frame) => ({ half: frame % 2, clears: false }),
  'set and cleared in turn': (frame) => ({ half: 0, clears: frame % 2 === 1 }),
};

/** Gives half of a model's parts new CSS colours in each frame, while the camera moves. */
export async function timeRecoloring(
  model: LODGroup,
  rig: Rig,
  view: SceneView,
  settle: () => Promise<void>,
): Promise<RecolorResult[]> {
  const ids = model.getParts().map(({ id }) => id);
  const timeFrames = async (update: (frame: number) => void): Promise<number> => {
    pose(rig, view, RUN_UP_FRAMES);
    await settle();
    const times: number[] = [];
    rig.stage.mode = 'dry';
    for (let frame = 0; frame < RUN_UP_FRAMES; frame++) {
      await new Promise((resolve) => setTimeout(resolve));
      pose(rig, view, RUN_UP_FRAMES - frame);
      const startMs = performance.now();
      update(frame);
      rig.stage.step();
      times.push(performance.now() - startMs);
    }
    return times.sort((a, b) => a - b)[times.length >> 1];
  };

  // Once untimed, so that the engine has compiled what a frame runs.
  await timeFrames(() => {});
  const results: RecolorResult[] = [];
  for (const [pattern, plan] of Object.entries(PATTERNS)) {
    const stillMs = await timeFrames(() => {});
    const recoloredMs = await timeFrames((frame) => {
      const { half, clears } = plan(frame);
      for (let at = half; at < ids.length; at += 2) {
        const style: LODPartStyle = { color: SCALE[(at + frame) % SCALE.length] };
        model.setPart(ids[at], clears ? null : style);
      }
    });
    results.push({ pattern, parts: ids.length / 2, stillMs, recoloredMs });
    for (const id of ids) model.setPart(id, null);
  }
  return results;
}

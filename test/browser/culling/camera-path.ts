import { Vector3, type Box3 } from 'three';
import { vi } from 'vitest';
import { createRandom } from '../../../scenes/random';
import type { Picture, TestStageOptions } from '../../support/stage';
import type { WorldStage } from '../components/world-stage';

export const PATH_VIEW: TestStageOptions = { width: 320, height: 200, camera: { fov: 60, near: 0.1, far: 5000 } };

/** After each jump, shares of the way to another random pose. It rests once, as culling is always tried at rest. */
const GLIDE = [0, 0, 0.02];
/** The kit paints the most occluders where frames are slow. */
const SLOW_FRAME_MS = 1000;
/** Samples along each side of a pixel, when its coverage is measured. */
const FINE = 4;
/** An occluder's edge that passes through a pixel's centre leaves half of it open. */
const MOST_GAP_COVERAGE = 0.5;

export interface Pose {
  eye: Vector3;
  target: Vector3;
}

/** A camera that jumps to random places in `eyes`, looks at others in `targets`, and glides on from each. */
export function createPath(seed: number, eyes: Box3, targets: Box3, jumps: number): Pose[] {
  const { between } = createRandom(seed);
  const pick = ({ min, max }: Box3) => new Vector3(between(min.x, max.x), between(min.y, max.y), between(min.z, max.z));
  return Array.from({ length: jumps }).flatMap(() => {
    const [eye, nextEye, target, nextTarget] = [eyes, eyes, targets, targets].map(pick);
    return GLIDE.map((share) => ({
      eye: eye.clone().lerp(nextEye, share),
      target: target.clone().lerp(nextTarget, share),
    }));
  });
}

/**
 * Flies a path without occlusion, then with it, and lists the pixels that differ. A pixel is let off only when most of
 * its area is measured to be the same: its centre then lies in a gap under a pixel, or on a sliver where two faces tie in
 * depth and the last one drawn wins.
 */
export async function comparePath(world: WorldStage, poses: Pose[]) {
  const whole = await fly(world, poses, false, () => world.stage.pixels());
  const culled = await fly(world, poses, true, (frame) => {
    const pixels = listDifferent(world.stage.pixels(), whole.results[frame]);
    const wide = measureCoverage(world, pixels).filter(({ coverage }) => coverage > MOST_GAP_COVERAGE);
    return wide.map((pixel) => ({ frame, ...poses[frame], ...pixel }));
  });
  return { differences: culled.results.flat(), culledShare: 1 - culled.triangles / whole.triangles };
}

async function fly<Result>(world: WorldStage, poses: Pose[], occlusion: boolean, look: (frame: number) => Result) {
  const { stage, store } = world;
  store.getState().configure({ occlusion });
  stage.camera.position.copy(poses[0].eye);
  stage.camera.lookAt(poses[0].target);
  await world.settle();
  let nowMs = performance.now();
  let triangles = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  const results = poses.map(({ eye, target }, frame) => {
    nowMs += SLOW_FRAME_MS;
    stage.camera.position.copy(eye);
    stage.camera.lookAt(target);
    triangles += stage.step().triangles;
    return look(frame);
  });
  clock.mockRestore();
  return { results, triangles };
}

/** The share of each pixel's area that occlusion changes. Culling goes by CSS pixels, so a finer canvas does not alter it. */
function measureCoverage({ stage, store }: WorldStage, pixels: number[]) {
  if (pixels.length === 0) return [];
  const { width } = stage.state.size;
  stage.renderer.setPixelRatio(FINE);
  const [culled, whole] = [true, false].map((occlusion) => {
    store.getState().configure({ occlusion });
    stage.renderer.render(stage.state.scene, stage.camera);
    return stage.pixels();
  });
  stage.renderer.setPixelRatio(1);
  store.getState().configure({ occlusion: true });
  const samples = new Map<number, number>();
  for (const at of listDifferent(culled, whole)) {
    const pixel = Math.floor(at / culled.width / FINE) * width + Math.floor((at % culled.width) / FINE);
    samples.set(pixel, (samples.get(pixel) ?? 0) + 1);
  }
  return pixels.map((at) => ({
    x: at % width,
    y: Math.floor(at / width),
    coverage: (samples.get(at) ?? 0) / FINE ** 2,
  }));
}

function listDifferent(one: Picture, other: Picture): number[] {
  const [ones, others] = [one, other].map(({ data }) => new Uint32Array(data.buffer));
  const different: number[] = [];
  for (let at = 0; at < ones.length; at++) if (ones[at] !== others[at]) different.push(at);
  return different;
}

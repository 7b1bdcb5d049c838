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
const MOST_GAP_PIXELS = 20;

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

/** Flies a path with occlusion, then without, and lists the frames that differ. */
export async function comparePath(world: WorldStage, poses: Pose[]) {
  const culled = await fly(world, poses, true);
  const whole = await fly(world, poses, false);
  const differences = poses
    .map((pose, frame) => ({ frame, ...pose, ...countDifferent(culled[frame].picture, whole[frame].picture) }))
    .filter(({ pixels, blocks }) => blocks > 0 || pixels > MOST_GAP_PIXELS);
  const sum = (frames: typeof whole): number => frames.reduce((total, { triangles }) => total + triangles, 0);
  return { differences, culledShare: 1 - sum(culled) / sum(whole) };
}

async function fly(world: WorldStage, poses: Pose[], occlusion: boolean) {
  const { stage, store } = world;
  store.getState().configure({ occlusion });
  stage.camera.position.copy(poses[0].eye);
  stage.camera.lookAt(poses[0].target);
  await world.settle();
  let nowMs = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  const frames = poses.map(({ eye, target }) => {
    nowMs += SLOW_FRAME_MS;
    stage.camera.position.copy(eye);
    stage.camera.lookAt(target);
    return { triangles: stage.step().triangles, picture: stage.pixels() };
  });
  clock.mockRestore();
  return frames;
}

/** A gap under a pixel, such as a crack between two walls, shows as dots or a thin line, and never fills a 2 x 2 block. */
function countDifferent(one: Picture, other: Picture): { pixels: number; blocks: number } {
  const [ones, others] = [one, other].map(({ data }) => new Uint32Array(data.buffer));
  const different = new Set([...ones.keys()].filter((at) => ones[at] !== others[at]));
  const blocks = [...different].filter((at) => [1, one.width, one.width + 1].every((to) => different.has(at + to)));
  return { pixels: different.size, blocks: blocks.length };
}

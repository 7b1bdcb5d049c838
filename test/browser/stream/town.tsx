import { ScreenLOD, type LODSettings, type LODStreamingStats, type ScreenLODProps } from 'r3f-lod';
import type { ReactNode } from 'react';
import type { TestStageOptions } from '../../support/stage';
import { openWorld, type WorldStage } from '../components/world-stage';

type Point = [x: number, y: number, z: number];

/** Tall, so that the town's finest levels are needed, and narrow, so that it is quick to draw. */
const VIEW: TestStageOptions = { width: 160, height: 480, camera: { fov: 50, near: 0.5, far: 5000 } };

/** From here the town fills the frame, so a black pixel is a hole. */
export const OVERHEAD: [Point, Point] = [
  [-50, 90, -40],
  [-50, 0, -41],
];
/** Down a street, from near its end. */
export const STREET: [Point, Point] = [
  [-64, 2, 120],
  [-64, 8, 0],
];

export async function openTown(
  pose: [Point, Point],
  settings: Partial<LODSettings> = {},
  view: TestStageOptions = {},
): Promise<WorldStage> {
  const world = await openWorld({ ...VIEW, ...view }, settings);
  aim(world, ...pose);
  return world;
}

export function aim({ stage }: WorldStage, eye: Point, target: Point): void {
  stage.camera.position.set(...eye);
  stage.camera.lookAt(...target);
}

/** Leaves no surface black. */
export function Daylight(): ReactNode {
  return (
    <>
      <ambientLight intensity={1} />
      <directionalLight position={[1, 2, 3]} intensity={2} />
    </>
  );
}

export function Town(props: ScreenLODProps): ReactNode {
  return (
    <>
      <Daylight />
      <ScreenLOD {...props} />
    </>
  );
}

export function streaming({ stats }: WorldStage): LODStreamingStats {
  return stats.streaming!;
}

export function countHoles({ stage }: WorldStage): number {
  return stage.countPixels((red, green, blue) => red + green + blue === 0);
}

export function pause(ms = 10): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Also waits for what is only fetched ahead. */
export async function rest(world: WorldStage): Promise<void> {
  do {
    await world.settle();
    await pause(300);
    world.store.getState().configure({ budget: {} });
    await world.frame();
    await pause(260);
  } while (streaming(world).loading > 0);
}

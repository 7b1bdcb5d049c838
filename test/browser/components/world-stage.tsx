import { createLODStore, LODWorld, type LODSettings, type LODStats, type LODWorldProps } from 'r3f-lod';
import { createRef, type ReactNode, type RefObject } from 'react';
import { expect } from 'vitest';
import { createStage, offPixels, type Picture, type TestStage, type TestStageOptions } from '../../support/stage';
import { LEVEL_TRIANGLES } from './subjects';

/** 1000 CSS pixels tall at 90°, so that an error covers 500 x error / distance pixels. */
export const STANDARD_VIEW: TestStageOptions = {
  width: 32,
  height: 1000,
  camera: { fov: 90, position: [0, 0, 0], rotation: [0, 0, 0], near: 0.1, far: 20_000 },
};

/** Looks down -z at the origin, with 8 pixels to a unit. */
export const PLAN_VIEW: TestStageOptions = {
  width: 96,
  height: 96,
  orthographic: true,
  camera: { zoom: 8, position: [0, 0, 50] },
};

export const CLOSE_VIEW: TestStageOptions = { width: 96, height: 96, camera: { fov: 50, position: [0, 0, 10] } };

/** A stage with one `<LODWorld>`, which has neither fades nor hysteresis unless they are asked for. */
export class WorldStage {
  readonly store;
  readonly errors: string[] = [];

  constructor(
    readonly stage: TestStage,
    settings: Partial<LODSettings>,
  ) {
    this.store = createLODStore({ fadeDuration: 0, hysteresis: 0, ...settings });
  }

  /** As of the last time it settled. */
  get stats(): LODStats {
    return this.store.getState().stats;
  }

  wrap(children: ReactNode, props: LODWorldProps = {}): ReactNode {
    return (
      <LODWorld store={this.store} onError={(error) => this.errors.push(error.message)} {...props}>
        {children}
      </LODWorld>
    );
  }

  /** Commits, and draws nothing. */
  mount(children: ReactNode, props?: LODWorldProps): Promise<void> {
    return this.stage.show(this.wrap(children, props));
  }

  async show(children: ReactNode, props?: LODWorldProps): Promise<void> {
    await this.mount(children, props);
    await this.settle();
  }

  settle(): Promise<void> {
    return this.stage.settle(this.store);
  }

  /** Draws a frame, and lets the callbacks that follow it run. */
  async frame(seconds?: number): Promise<Picture> {
    this.stage.step(seconds);
    await Promise.resolve();
    return this.stage.pixels();
  }

  /** Draws a frame, and tells which level of the one standard asset it shows; -1 for none, or more than one. */
  level(): number {
    return LEVEL_TRIANGLES.indexOf(this.stage.step().triangles);
  }

  /** The level with the camera this far from the front of a standard asset at the origin. */
  levelFrom(distance: number): number {
    this.stage.camera.position.z = 1 + distance;
    return this.level();
  }

  /** What plain three makes of some children. It unmounts the world. */
  async plain(children: ReactNode): Promise<Picture> {
    await this.stage.show(children);
    this.stage.step();
    return this.stage.pixels();
  }
}

export async function openWorld(view = CLOSE_VIEW, settings: Partial<LODSettings> = {}): Promise<WorldStage> {
  return new WorldStage(await createStage(view), settings);
}

/** A ref that is read only once it is set. */
export function refTo<Value>(): RefObject<Value> {
  return createRef<Value>() as RefObject<Value>;
}

export function countLit({ data }: Picture): number {
  return data.filter((_value, at) => at % 4 === 0 && data[at] + data[at + 1] + data[at + 2] > 0).length;
}

/** At most `share` of the pixels that the expected picture covers may be off. */
export function expectSamePicture(actual: Picture, expected: Picture, share = 0): void {
  const covered = countLit(expected);
  expect(covered, 'pixels in the expected picture').toBeGreaterThan(0);
  expect(offPixels(actual, expected).count, 'off pixels').toBeLessThanOrEqual(share * covered);
}

export const isRed = (red: number, green: number, blue: number): boolean => red > 2 * (green + blue) + 30;
export const isGreen = (red: number, green: number, blue: number): boolean => isRed(green, red, blue);
export const isBlue = (red: number, green: number, blue: number): boolean => isRed(blue, red, green);

import type { ReactNode } from 'react';
import type { PerspectiveCamera } from 'three';
import type { SceneData } from '../../scenes/scene-data';
import type { Graphics } from '../page/graphics';

/** One way to draw a scene. Each runs in a page of its own, so it may alter the scene and three. */
export interface Setup {
  /** All that it does counts towards the time to settle. */
  mount(scene: SceneData, target: Target): Mounted | Promise<Mounted>;
}

export interface Target {
  renderer: Graphics['renderer'];
  camera: PerspectiveCamera;
  heightPx: number;
  /** The width of a texel of the sun's shadow map, where shadows are on. */
  shadowTexelM?: number;
}

export interface Mounted {
  element: ReactNode;
  /** For set-ups that take in their copies over several frames. */
  hasAllCopies?(): boolean;
  /** For set-ups that go on building after they have mounted. */
  isSettled?(): boolean;
  /** For WebGPU set-ups, whose draws cannot be counted at the calls. */
  countDrawn?(): Promise<{ triangles: number; draws: number }>;
}

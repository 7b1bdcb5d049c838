import { advance, createRoot, extend, type RootState } from '@react-three/fiber';
import { useEffect, type ReactNode } from 'react';
import * as THREE from 'three';
import { FAR_M, FOV_DEGREES } from '../../scenes/scene-data';
import type { Graphics } from './graphics';

export const FRAME_SECONDS = 1 / 60;
const SETTLE_LIMIT_MS = 300_000;

/** An R3F root that draws only when it is told to, a sixtieth of a second at a time. */
export interface Stage {
  scene: THREE.Scene;
  camera: THREE.PerspectiveCamera;
  /** Resolves once React has committed. */
  show(children: ReactNode): Promise<void>;
  /** Runs the frame callbacks and draws. */
  step(): void;
  /** Runs the frame callbacks, with drawing paused, until the condition holds. */
  settle(isSettled: () => boolean): Promise<void>;
  dispose(): void;
}

export async function createStage({ renderer }: Graphics, width: number, height: number): Promise<Stage> {
  extend(THREE as never);
  const camera = new THREE.PerspectiveCamera(FOV_DEGREES, width / height, 1, FAR_M);
  const scene = new THREE.Scene();
  const root = createRoot(renderer.domElement);
  await root.configure({ gl: renderer as never, scene, camera, frameloop: 'never', dpr: 1, size: { width, height, top: 0, left: 0 } });
  renderer.toneMapping = THREE.NeutralToneMapping;

  let getState: () => RootState;
  const step = (): void => advance(getState().clock.elapsedTime + FRAME_SECONDS, true, getState());
  return {
    scene,
    camera,
    step,
    show: (children) =>
      new Promise((resolve) => {
        ({ getState } = root.render(<Committed onCommit={resolve}>{children}</Committed>));
      }),
    async settle(isSettled) {
      const { render } = renderer;
      const deadlineMs = performance.now() + SETTLE_LIMIT_MS;
      renderer.render = () => {};
      try {
        do {
          if (performance.now() > deadlineMs) throw new Error(`Not settled after ${SETTLE_LIMIT_MS / 1000} s.`);
          await new Promise((resolve) => setTimeout(resolve, 1000 * FRAME_SECONDS));
          step();
        } while (!isSettled());
      } finally {
        renderer.render = render;
      }
    },
    dispose: () => root.unmount(),
  };
}

function Committed({ onCommit, children }: { onCommit(): void; children: ReactNode }): ReactNode {
  useEffect(() => onCommit(), [onCommit]);
  return children;
}

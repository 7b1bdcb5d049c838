import { advance, createRoot, extend, type RenderProps, type RootState } from '@react-three/fiber';
import { Component, Suspense, useEffect, type ReactNode } from 'react';
import * as THREE from 'three';
import { NOTHING_DRAWN, type DrawMode, type Drawn } from './draw-counter';
import type { Graphics } from './graphics';

export const FRAME_SECONDS = 1 / 60;
const SETTLE_LIMIT_MS = 600_000;

/** As for R3F's `<Canvas>`, but the frame loop is `'never'` and the pixel ratio 1 unless they are given. */
export interface StageOptions extends Omit<RenderProps<HTMLCanvasElement>, 'gl' | 'size' | 'scene' | 'onCreated'> {
  /** CSS pixels. */
  width: number;
  height: number;
}

/** An R3F root whose frames are made by hand. The benchmark and the browser tests share it. */
export class Stage {
  readonly scene = new THREE.Scene();
  /** Frames so far, whether stepped or made by R3F's loop. */
  frames = 0;
  /** What the last frame drew, counted at the GL calls. */
  drawn = NOTHING_DRAWN;
  /** For the scene only. Other renders, such as those that read a texture, are always whole. */
  mode: DrawMode = 'whole';

  private readonly root: ReturnType<typeof createRoot>;
  private getState!: () => RootState;
  private stepSeconds?: number;

  constructor(readonly graphics: Graphics) {
    extend(THREE as never);
    this.root = createRoot(graphics.renderer.domElement);
  }

  get state(): RootState {
    return this.getState();
  }

  /** R3F's default camera, which may also be orthographic. */
  get camera(): THREE.PerspectiveCamera {
    return this.state.camera as THREE.PerspectiveCamera;
  }

  async open({ width, height, ...options }: StageOptions): Promise<this> {
    const size = { width, height, top: 0, left: 0 };
    await this.root.configure({
      frameloop: 'never',
      dpr: 1,
      ...options,
      gl: this.graphics.renderer as never,
      scene: this.scene,
      size,
    });
    await this.show(null);
    this.watchFrames();
    this.watchRenders();
    return this;
  }

  /** Resolves once React has committed and run the effects, also when children suspend. Rejects with what they throw. */
  show(children: ReactNode): Promise<void> {
    return new Promise((resolve, reject) => {
      ({ getState: this.getState } = this.root.render(
        <Committed onCommit={resolve}>
          <Boundary onError={reject}>
            <Suspense>{children}</Suspense>
          </Boundary>
        </Committed>,
      ));
    });
  }

  /** One frame with that delta: the frame callbacks, then the render. */
  step(seconds = FRAME_SECONDS): Drawn {
    this.stepSeconds = seconds;
    advance(this.state.clock.elapsedTime + seconds, true, this.state);
    return this.drawn;
  }

  /** Steps dry frames, which leave the processor to the workers, until the condition holds after one. */
  async stepUntil(isDone: () => boolean, seconds = FRAME_SECONDS): Promise<void> {
    this.mode = 'dry';
    await this.waitUntil(() => {
      this.step(seconds);
      return isDone();
    }).finally(() => (this.mode = 'whole'));
  }

  async waitUntil(isDone: () => boolean): Promise<void> {
    const deadlineMs = performance.now() + SETTLE_LIMIT_MS;
    do {
      if (performance.now() > deadlineMs) throw new Error(`Not settled after ${SETTLE_LIMIT_MS / 1000} s.`);
      await new Promise((resolve) => setTimeout(resolve, 1000 * FRAME_SECONDS));
    } while (!isDone());
  }

  async dispose(): Promise<void> {
    await this.show(null);
    this.root.unmount();
    this.graphics.renderer.dispose();
  }

  /** R3F asks the clock once a frame, first of all. A `useFrame` here would be counted with those under test. */
  private watchFrames(): void {
    const { clock } = this.state;
    const getDelta = clock.getDelta.bind(clock);
    clock.getDelta = () => {
      const seconds = this.state.frameloop === 'never' ? 0 : getDelta();
      const { stepSeconds = seconds } = this;
      this.stepSeconds = undefined;
      this.frames++;
      this.graphics.counter?.reset();
      return stepSeconds;
    };
  }

  private watchRenders(): void {
    const { renderer, counter } = this.graphics;
    const render = renderer.render.bind(renderer);
    renderer.render = (scene: THREE.Object3D, camera: THREE.Camera) => {
      const mode = scene === this.scene ? this.mode : 'whole';
      if (!counter) return mode === 'dry' ? undefined : render(scene, camera);
      const outerMode = counter.mode;
      counter.mode = mode;
      try {
        render(scene, camera);
      } finally {
        counter.mode = outerMode;
      }
      if (scene === this.scene) this.drawn = { ...counter.drawn };
    };
  }
}

function Committed({ onCommit, children }: { onCommit(): void; children: ReactNode }): ReactNode {
  useEffect(() => onCommit(), [onCommit]);
  return children;
}

interface BoundaryProps {
  onError(error: unknown): void;
  children: ReactNode;
}

class Boundary extends Component<BoundaryProps, { hasFailed: boolean; children?: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): object {
    return { hasFailed: true };
  }

  /** New children get a new chance. */
  static getDerivedStateFromProps({ children }: BoundaryProps, state: { children?: ReactNode }): object | null {
    return children === state.children ? null : { hasFailed: false, children };
  }

  override componentDidCatch(error: unknown): void {
    this.props.onError(error);
  }

  override render(): ReactNode {
    return this.state.hasFailed ? null : this.props.children;
  }
}

import { events } from '@react-three/fiber';
import type { ReactNode } from 'react';
import type { WebGLRenderer, WebGLRendererParameters } from 'three';
import { onTestFinished } from 'vitest';
import { commands } from 'vitest/browser';
import { createWebGL, type Graphics } from '../../bench/page/graphics';
import { readCanvas, toCanvas } from '../../bench/page/pictures';
import { Stage, type StageOptions } from '../../bench/page/stage';
import type { Picture } from '../../src/levels/off-pixels';

export { FRAME_SECONDS } from '../../bench/page/stage';
export { measureOffPixels as offPixels, type Picture } from '../../src/levels/off-pixels';

export type Rgb = [red: number, green: number, blue: number];
export type PointerEventName =
  'click' | 'dblclick' | 'contextmenu' | 'pointerdown' | 'pointerup' | 'pointermove' | 'pointerleave';

export interface TestStageOptions extends Partial<StageOptions> {
  gl?: WebGLRendererParameters;
  /** In place of a `WebGLRenderer`. Its draws are not counted. */
  createRenderer?(canvas: HTMLCanvasElement): Promise<Graphics['renderer']>;
  /** WebGL extensions that the browser seems not to have, like `WEBGL_multi_draw`. */
  hiddenExtensions?: string[];
}

/** Long, so that fades end in a few frames. */
const SETTLE_STEP_SECONDS = 0.1;

/**
 * A canvas for one test, which disposes of it. By default it is 256 x 256 and black, has neither multisampling nor tone
 * mapping, and draws only in `step` and `settle`.
 */
export async function createStage({
  gl,
  createRenderer,
  hiddenExtensions = [],
  ...options
}: TestStageOptions = {}): Promise<TestStage> {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.style.cssText = 'position: fixed; left: 0; top: 0';
  const stage = new TestStage(
    createRenderer
      ? { renderer: await createRenderer(canvas), counter: null, finish: async () => {} }
      : createWebGL({ ...gl, canvas: hideExtensions(canvas, hiddenExtensions) }),
  );
  onTestFinished(() => stage.dispose());
  return stage.open({ width: 256, height: 256, flat: true, events, ...options });
}

export class TestStage extends Stage {
  private disposal?: Promise<void>;

  get renderer(): WebGLRenderer {
    return this.graphics.renderer as WebGLRenderer;
  }

  /** R3F also reports what it rejects with to the window, where it would fail the test that expects it. */
  override async show(children: ReactNode): Promise<void> {
    const reported = new Set<unknown>();
    const holdBack = (event: ErrorEvent): void => {
      event.preventDefault();
      reported.add(event.error);
    };
    addEventListener('error', holdBack);
    try {
      await super.show(children);
    } catch (error) {
      reported.delete(error);
      throw error;
    } finally {
      removeEventListener('error', holdBack);
      reported.forEach((error) => reportError(error));
    }
  }

  /** Steps until the store is settled, then draws a frame. Where R3F runs the loop, it only waits. */
  async settle(store: { getState(): { settled: boolean } }): Promise<void> {
    // One answer may be about the view before the last change.
    let settledInARow = 0;
    const isSettled = (): boolean => (settledInARow = store.getState().settled ? settledInARow + 1 : 0) > 1;
    if (this.state.frameloop !== 'never') return this.waitUntil(isSettled);
    await this.stepUntil(isSettled, SETTLE_STEP_SECONDS);
    this.step();
  }

  /** The last frame in device pixels, top row first. */
  pixels(): Picture {
    return readCanvas(this.renderer);
  }

  /** In CSS pixels from the top left; the middle by default. */
  colorAt(x = this.state.size.width / 2, y = this.state.size.height / 2): Rgb {
    const { width, data } = this.pixels();
    const ratio = this.renderer.getPixelRatio();
    const at = 4 * (Math.floor(y * ratio) * width + Math.floor(x * ratio));
    return [data[at], data[at + 1], data[at + 2]];
  }

  /** By default, the pixels that are not black. */
  countPixels(matches: (...color: Rgb) => boolean = (red, green, blue) => red + green + blue > 0): number {
    const { data } = this.pixels();
    let count = 0;
    for (let at = 0; at < data.length; at += 4) if (matches(data[at], data[at + 1], data[at + 2])) count++;
    return count;
  }

  /** Writes `.cache/pictures/<name>.png`. */
  save(name: string, picture = this.pixels()): Promise<string> {
    return commands.savePicture(name, toCanvas(picture).toDataURL());
  }

  /** In CSS pixels from the top left; the middle by default. A click comes after its press and release, as R3F expects. */
  pointer(name: PointerEventName, x = this.state.size.width / 2, y = this.state.size.height / 2): void {
    const isClick = !name.startsWith('pointer');
    for (const each of isClick ? ['pointerdown', 'pointerup', name] : [name]) {
      this.renderer.domElement.dispatchEvent(
        new PointerEvent(each, { clientX: x, clientY: y, pointerId: 1, bubbles: true }),
      );
    }
  }

  override dispose(): Promise<void> {
    return (this.disposal ??= super.dispose().then(() => {
      // A page may hold only so many contexts.
      this.renderer.forceContextLoss?.();
      this.renderer.domElement.remove();
    }));
  }
}

function hideExtensions(canvas: HTMLCanvasElement, hidden: string[]): HTMLCanvasElement {
  const getContext = canvas.getContext.bind(canvas);
  canvas.getContext = ((type: 'webgl2', attributes?: WebGLContextAttributes) => {
    const gl = getContext(type, attributes)!;
    const getExtension = gl.getExtension.bind(gl) as (name: string) => unknown;
    return Object.assign(gl, { getExtension: (name: string) => (hidden.includes(name) ? null : getExtension(name)) });
  }) as typeof canvas.getContext;
  return canvas;
}

import { WebGLRenderer, type WebGLRendererParameters } from 'three';
import type { WebGPURenderer } from 'three/webgpu';
import { countDraws, type DrawCounter } from './draw-counter';

/** A renderer, and what the benchmark needs of it that WebGL and WebGPU do differently. */
export interface Graphics {
  renderer: WebGLRenderer | WebGPURenderer;
  /** Null on WebGPU, where indirect draws are sized on the GPU. */
  counter: DrawCounter | null;
  /** Resolves when the last frame has been drawn in full. */
  finish(): Promise<void>;
}

export function createWebGL(parameters: WebGLRendererParameters): Graphics {
  const renderer = new WebGLRenderer({
    powerPreference: 'high-performance',
    preserveDrawingBuffer: true,
    ...parameters,
  });
  const gl = renderer.getContext() as WebGL2RenderingContext;
  const pixel = new Uint8Array(4);
  return {
    renderer,
    counter: countDraws(renderer),
    finish: async () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel),
  };
}

export async function createWebGPU({ antialias }: { antialias: boolean }): Promise<Graphics> {
  const { WebGPURenderer } = await import('three/webgpu');
  const renderer = await new WebGPURenderer({ antialias, powerPreference: 'high-performance' }).init();
  const { device } = renderer.backend as { device?: { queue: { onSubmittedWorkDone(): Promise<void> } } };
  if (!device) throw new Error('This browser has no WebGPU.');
  return { renderer, counter: null, finish: () => device.queue.onSubmittedWorkDone() };
}

import type { WebGLRenderer } from 'three';
import type { Picture } from '../../src/levels/off-pixels';

/** What the canvas shows, in device pixels, top row first. */
export function readCanvas(renderer: WebGLRenderer): Picture {
  const gl = renderer.getContext();
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const upsideDown = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, upsideDown);
  const data = new Uint8Array(upsideDown.length);
  for (let row = 0; row < height; row++) {
    data.set(upsideDown.subarray(4 * width * row, 4 * width * (row + 1)), 4 * width * (height - 1 - row));
  }
  return { width, height, data };
}

export function cropPicture(picture: Picture, left: number, top: number, width: number, height: number): Picture {
  const data = new Uint8Array(4 * width * height);
  for (let row = 0; row < height; row++) {
    const start = 4 * ((top + row) * picture.width + left);
    data.set(picture.data.subarray(start, start + 4 * width), 4 * width * row);
  }
  return { width, height, data };
}

/** Opaque, as the measure of the picture ignores alpha. */
export function toCanvas({ width, height, data }: Picture): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const opaque = new Uint8ClampedArray(data);
  for (let at = 3; at < opaque.length; at += 4) opaque[at] = 255;
  canvas.getContext('2d', { willReadFrequently: true })!.putImageData(new ImageData(opaque, width, height), 0, 0);
  return canvas;
}

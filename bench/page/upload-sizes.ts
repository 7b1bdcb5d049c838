import type { TypedArray } from 'three';

const GL = WebGL2RenderingContext;
const CHANNELS: Record<number, number | undefined> = {
  [GL.RED]: 1,
  [GL.RED_INTEGER]: 1,
  [GL.RG]: 2,
  [GL.RG_INTEGER]: 2,
  [GL.RGB]: 3,
};

/** For each GL call that sends data, its bytes by its arguments. */
export const UPLOADS: Record<string, (args: unknown[]) => number> = {
  bufferData: (args) => (typeof args[1] === 'number' ? 0 : measureRange(args[1], args[4])),
  bufferSubData: (args) => measureRange(args[2], args[4]),
  texImage2D: (args) => (args.length > 6 ? measureTexels([args[3], args[4]], args[6], args[8]) : measureImage(args[5])),
  texSubImage2D: (args) =>
    args.length > 7 ? measureTexels([args[4], args[5]], args[6], args[8]) : measureImage(args[6]),
  texSubImage3D: (args) => measureTexels(args.slice(5, 8), args[8], args[10]),
  compressedTexSubImage2D: (args) => measureRange(args[7], args[9]),
};

function measureRange(data: unknown, length: unknown): number {
  const { byteLength, BYTES_PER_ELEMENT } = data as TypedArray;
  return length ? (length as number) * BYTES_PER_ELEMENT : byteLength;
}

function measureTexels(sides: unknown[], format: unknown, data: unknown): number {
  const bytesPerTexel = data ? (CHANNELS[format as number] ?? 4) * ((data as TypedArray).BYTES_PER_ELEMENT ?? 1) : 0;
  return (sides as number[]).reduce((bytes, side) => bytes * side, bytesPerTexel);
}

function measureImage(image: unknown): number {
  const { width, height } = image as ImageBitmap;
  return 4 * width * height;
}

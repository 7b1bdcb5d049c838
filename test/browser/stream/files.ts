import type { FetchFunction } from '../../../src/sources/files/request';

export type Files = Record<string, BodyInit | (() => Response | Promise<Response>)>;

/** One triangle: positions, then texture coordinates. */
export const TRIANGLE = new Float32Array([-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 0, 1, 0, 0.5, 1]);

/** An unlit triangle, textured from `red.png`, with its vertices in `shape.bin`. */
export function triangleGltf(changes: object = {}): object {
  return {
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_materials_unlit'],
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'triangle', mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, extensions: { KHR_materials_unlit: {} } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'maps/red.png' }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [-1, -1, 0], max: [1, 1, 0] },
      { bufferView: 0, byteOffset: 36, componentType: 5126, count: 3, type: 'VEC2' },
    ],
    bufferViews: [{ buffer: 0, byteLength: TRIANGLE.byteLength }],
    buffers: [{ uri: 'shape.bin', byteLength: TRIANGLE.byteLength }],
    ...changes,
  };
}

export function toGlb(json: object, binary: ArrayBufferView<ArrayBuffer>): Promise<ArrayBuffer> {
  const text = JSON.stringify(json);
  const padded = text.padEnd(4 * Math.ceil(text.length / 4));
  const header = new Uint32Array([0x46546c67, 2, 28 + padded.length + binary.byteLength, padded.length, 0x4e4f534a]);
  return new Blob([header, padded, new Uint32Array([binary.byteLength, 0x004e4942]), binary]).arrayBuffer();
}

export async function triangleFiles(changes?: object): Promise<Files> {
  const context = new OffscreenCanvas(2, 2).getContext('2d', { willReadFrequently: true })!;
  context.fillStyle = 'red';
  context.fillRect(0, 0, 2, 2);
  return {
    '/site/model': JSON.stringify(triangleGltf(changes)),
    '/site/shape.bin': TRIANGLE,
    '/site/maps/red.png': await context.canvas.convertToBlob(),
  };
}

/** A `fetch` that serves files by path, and nothing else. */
export function serve(files: Files): FetchFunction {
  return async (url) => {
    const file = files[new URL(url).pathname];
    return typeof file === 'function' ? file() : new Response(file, { status: file === undefined ? 404 : 200 });
  };
}

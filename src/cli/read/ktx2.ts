import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import type { SourceTexture } from '../../levels/source-model';

const RGBA32 = 13;

interface Transcoder {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => {
    isValid(): boolean;
    getWidth(): number;
    getHeight(): number;
    startTranscoding(): boolean;
    transcodeImage(target: Uint8Array, ...levelLayerFaceFormatAndFlags: number[]): boolean;
    close(): void;
    delete(): void;
  };
}

let transcoder: Promise<Transcoder> | undefined;

export async function decodeKtx2(bytes: Uint8Array): Promise<SourceTexture> {
  const file = new (await (transcoder ??= loadTranscoder())).KTX2File(bytes);
  try {
    if (!file.isValid() || !file.startTranscoding()) throw new Error('it is not a Basis Universal KTX2 image');
    const [width, height] = [file.getWidth(), file.getHeight()];
    const data = new Uint8Array(width * height * 4);
    if (!file.transcodeImage(data, 0, 0, 0, RGBA32, 0, -1, -1)) throw new Error('its KTX2 data is damaged');
    return { width, height, data, srgb: false };
  } finally {
    file.close();
    file.delete();
  }
}

/** three's transcoder is a plain script in a package of modules, so it can be neither imported nor required. */
async function loadTranscoder(): Promise<Transcoder> {
  const require = createRequire(import.meta.url);
  const path = require.resolve('three/examples/jsm/libs/basis/basis_transcoder.js');
  const run = compileFunction(`${readFileSync(path, 'utf8')}\nreturn BASIS;`, ['require', '__dirname'], {
    filename: path,
  });
  const wasmBinary = readFileSync(path.replace(/js$/, 'wasm'));
  const loaded = (await run(require, dirname(path))({ wasmBinary })) as Transcoder;
  loaded.initializeBasis();
  return loaded;
}

import type { GLTF } from '@gltf-transform/core';
import { isGlb, splitGlb } from '../glb';
import { isBuiltTileset } from '../tileset/read-index';

/** A list that the file lacks is undefined, so index one only with numbers that `checkGltf` has passed. */
export type GltfJson = Omit<GLTF.IGLTF, 'images'> &
  Required<Pick<GLTF.IGLTF, 'accessors' | 'buffers' | 'bufferViews' | 'meshes' | 'nodes' | 'textures'>> & {
    /** One with `glossiness` is in no file: it is the roughness map that another image's alpha gives. */
    images: (GLTF.IImage & { glossiness?: { image: number; factor: number } })[];
  };

export interface GltfFile {
  json: GltfJson;
  /** A GLB's own buffer. */
  binary?: ArrayBuffer;
}

const OLD_VERSION = 'is not glTF 2. Export it again as glTF 2.0.';

/** Tells GLB from glTF by content, and lets the command's tilesets through. Throws errors that read on from the file's name. */
export function readGltfFile(bytes: ArrayBuffer): GltfFile {
  if (bytes.byteLength === 0) throw new Error('is empty. Upload or copy the file again.');
  const file = new Uint8Array(bytes);
  if (!isGlb(file)) return { json: readJson(file) };
  const [, version, totalBytes] = new Uint32Array(bytes, 0, 3);
  if (version !== 2) throw new Error(OLD_VERSION);
  checkLength(bytes, totalBytes);
  const { text, binary } = splitGlb(file);
  return { json: readJson(text), binary: binary.length > 0 ? binary.slice().buffer : undefined };
}

export function checkLength(bytes: ArrayBuffer, expectedBytes: number): void {
  if (bytes.byteLength < expectedBytes) {
    throw new Error(`is cut off: it has ${bytes.byteLength} of ${expectedBytes} bytes. Upload or copy the file again.`);
  }
}

function readJson(bytes: Uint8Array): GltfJson {
  const text = new TextDecoder().decode(bytes);
  if (text.startsWith('version https://git-lfs'))
    throw new Error('is a Git LFS pointer. Run git lfs pull, and deploy again.');
  if (!/^\s*\{/.test(text))
    throw new Error(
      'is cut off, or neither glTF nor GLB. Convert it, or in an app load it yourself and pass it as object.',
    );
  let json: Partial<GltfJson>;
  try {
    json = JSON.parse(text) as Partial<GltfJson>;
  } catch (cause) {
    throw new Error(`is cut off or damaged (${String(cause)}). Upload or copy the file again.`, { cause });
  }
  if (!json.asset) throw new Error('is JSON, but not glTF. Check that the URL is that of the model.');
  if ('geometricError' in json || 'root' in json) {
    if (isBuiltTileset(json)) return json as unknown as GltfJson;
    throw new Error("is 3D Tiles that `r3f-lod build` did not write. Show it with <LODTiles> from 'r3f-lod/tiles'.");
  }
  if (!String(json.asset.version).startsWith('2.')) throw new Error(OLD_VERSION);
  return json as GltfJson;
}

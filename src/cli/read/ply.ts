import type { BufferGeometry } from 'three';
import { PLYLoader } from 'three/examples/jsm/loaders/PLYLoader.js';
import { wholeShape, type Input } from './input';
import { PLAIN_MATERIAL, type Material } from './material';
import { flipV, recentreGeometry, smoothNormals } from './plain-geometry';
import type { Surroundings } from './surroundings';

const MOST_HEADER_BYTES = 1 << 16;

/** The whole mesh is one part. */
export async function readPly(file: Uint8Array, surroundings: Surroundings): Promise<Input> {
  const [header] = /^ply[^]*?end_header/.exec(new TextDecoder().decode(file.subarray(0, MOST_HEADER_BYTES))) ?? [];
  if (!header) throw new Error('it is cut off, or not a PLY file');
  const faceCount = Number(/^element\s+face\s+(\d+)/m.exec(header)?.[1] ?? 0);
  if (faceCount === 0) throw new Error('it is a point cloud, with no faces');

  if (!/^property\s+list\s.*\svertex_ind(ex|ices)\s/m.test(header))
    throw new Error('its faces have no "vertex_indices"');

  let geometry = /^format\s+ascii/m.test(header) ? parseText(file) : parseBinary(file);
  if (wholeShape(geometry, PLAIN_MATERIAL).count < faceCount * 3) {
    throw new Error(`it is cut off before the last of its ${faceCount} faces, or some have over four corners`);
  }
  const matrix = recentreGeometry(geometry);
  if (!geometry.hasAttribute('normal')) geometry = smoothNormals(geometry, surroundings.settings.creaseAngle);
  flipV(geometry);
  const shapes = [wholeShape(geometry, await readMaterial(header, surroundings))];
  return { parts: [{ name: '', parent: -1 }], placements: [{ shapes, matrix, part: 0 }] };
}

/** Coordinates are read as 64-bit, whatever the header says, since the digits are there. */
function parseText(file: Uint8Array): BufferGeometry {
  const text = new TextDecoder().decode(file).replace(/^property\s+float(?:32)?\s+x\b/m, 'property double x');
  return new PLYLoader().parse(text.replace(/end_header[ \t]+/, 'end_header'));
}

function parseBinary(file: Uint8Array): BufferGeometry {
  try {
    return new PLYLoader().parse(new Uint8Array(file).buffer);
  } catch (cause) {
    throw cause instanceof RangeError ? new Error(`it is cut off after ${file.length} bytes`, { cause }) : cause;
  }
}

async function readMaterial(header: string, surroundings: Surroundings): Promise<Material> {
  const paths = [...header.matchAll(/^comment\s+TextureFile\s+(.*\S)/gm)].map((match) => match[1]);
  if (paths.length > 1) throw new Error('it has several textures, which only OBJ and glTF may have here');
  const image = paths[0] && (await surroundings.readImage(paths[0], () => surroundings.read(paths[0])));
  if (!image) return PLAIN_MATERIAL;
  return { pbrMetallicRoughness: { ...PLAIN_MATERIAL.pbrMetallicRoughness, baseColorTexture: { image } } } as never;
}

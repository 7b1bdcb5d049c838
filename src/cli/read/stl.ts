import { Matrix4, type BufferGeometry } from 'three';
import { STLLoader } from 'three/examples/jsm/loaders/STLLoader.js';
import { wholeShape, type Input } from './input';
import { PLAIN_MATERIAL } from './material';
import { recentreText, smoothNormals } from './plain-geometry';
import type { Surroundings } from './surroundings';

const HEADER_BYTES = 84;
const TRIANGLE_BYTES = 50;
const VERTEX_LINE = /(vertex[ \t]+)(\S+)[ \t]+(\S+)[ \t]+(\S+)/g;

/** Each solid of a text file is a part. */
export function readStl(file: Uint8Array, { settings }: Surroundings): Input {
  // A binary file may begin with "solid" too, but text has no zero bytes, and a count of triangles always has one.
  const isBinary = file.subarray(0, HEADER_BYTES).includes(0);
  const { geometry, matrix } = isBinary ? parseBinary(file) : parseText(new TextDecoder().decode(file));
  const whole = wholeShape(smoothNormals(geometry, settings.creaseAngle), PLAIN_MATERIAL);
  const solids = isBinary ? [whole] : geometry.groups.map(({ start, count }) => ({ ...whole, start, count }));
  const names = (geometry.userData.groupNames ?? []) as string[];
  return {
    parts: solids.map((_, part) => ({
      name: /^\s*facet\b/.test(names[part]) ? '' : (names[part]?.trim() ?? ''),
      parent: -1,
    })),
    placements: solids.map((shape, part) => ({ shapes: [shape], matrix, part })),
  };
}

function parseBinary(file: Uint8Array): { geometry: BufferGeometry; matrix: Matrix4 } {
  const count = file.length < HEADER_BYTES ? 0 : new DataView(file.buffer, file.byteOffset).getUint32(80, true);
  const byteLength = HEADER_BYTES + count * TRIANGLE_BYTES;
  if (file.length < byteLength) throw new Error(`it is cut off after ${file.length} of ${byteLength} bytes`);
  return {
    geometry: new STLLoader().parse(new Uint8Array(file.subarray(0, byteLength)).buffer),
    matrix: new Matrix4(),
  };
}

function parseText(whole: string): { geometry: BufferGeometry; matrix: Matrix4 } {
  const lowered = whole.trim().replace(/\b(?:(?:END)?(?:SOLID|FACET)|NORMAL|VERTEX)\b/g, (word) => word.toLowerCase());
  if (!lowered.startsWith('solid')) throw new Error('it is not an STL file');
  if (!/endsolid.*$/.test(lowered.slice(-1000))) throw new Error('it is cut off before its last "endsolid"');
  // Stored normals are not used, and may be anything.
  const { text, matrix } = recentreText(
    lowered.replace(/facet\s+normal(\s+\S+){3}/g, 'facet normal 0 0 0'),
    VERTEX_LINE,
  );
  const bad = /vertex\s+(?!(?:[-+.\d]\S*\s+){3}).*/.exec(text);
  if (bad) throw new Error(`"${bad[0].slice(0, 80)}" is not three numbers`);
  return { geometry: new STLLoader().parse(text.padEnd(HEADER_BYTES)), matrix };
}

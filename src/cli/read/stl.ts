import { checkCounts, Faces } from './faces';
import { facesToInput } from './faces-to-input';
import type { Input } from './input';
import { PLAIN_MATERIAL } from './material';
import type { Surroundings } from './surroundings';
import { Words } from './words';

const TITLE_BYTES = 80;
const HEADER_BYTES = 84;
const TRIANGLE_BYTES = 50;
const NORMAL_BYTES = 12;
const COLOR_FLAG = 0x8000;

/** Each solid of a text file is a part. Stored normals are not used, since they may be anything. */
export function readStl(file: Uint8Array, surroundings: Surroundings): Promise<Input> {
  // A binary file may begin with "solid" too, but text has no zero bytes, and a count of triangles always has one.
  const isBinary = file.subarray(0, HEADER_BYTES).includes(0);
  return facesToInput(isBinary ? parseBinary(file) : parseText(new Words(file)), surroundings);
}

function parseBinary(file: Uint8Array): Faces {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  // A tool that writes to a stream cannot go back for the count.
  const count =
    file.length < HEADER_BYTES
      ? 0
      : view.getUint32(TITLE_BYTES, true) || Math.ceil((file.length - HEADER_BYTES) / TRIANGLE_BYTES);
  const byteLength = HEADER_BYTES + count * TRIANGLE_BYTES;
  if (file.length < byteLength) throw new Error(`it is cut off after ${file.length} of ${byteLength} bytes`);
  checkCounts({ triangles: count });

  const faces = new Faces();
  const { values, indices } = faces.positions;
  const packedColors = new Uint16Array(count);
  startSolid(faces, '');
  for (let face = 0; face < count; face++) {
    let at = HEADER_BYTES + face * TRIANGLE_BYTES + NORMAL_BYTES;
    for (let item = 0; item < 9; item++, at += 4) values.push(view.getFloat32(at, true));
    indices.push(3 * face, 3 * face + 1, 3 * face + 2);
    packedColors[face] = view.getUint16(at, true);
    faces.endFace();
  }
  addColors(Buffer.from(file.subarray(0, TITLE_BYTES)), packedColors, faces);
  return faces;
}

/**
 * Five bits a channel. Materialise gives a colour for the whole in the title, and flags the faces that take it; VisCAM
 * flags those that have their own, and starts with blue. Other tools leave anything in these bytes.
 */
function addColors(title: Buffer, packedColors: Uint16Array, { colors }: Faces): void {
  const wholeAt = title.indexOf('COLOR=');
  const isMaterialise = wholeAt >= 0;
  const isVisCam = packedColors.some(Boolean) && packedColors.every((bits) => bits === 0 || bits & COLOR_FLAG);
  if (!isMaterialise && !isVisCam) return;
  const whole = [0, 1, 2].map((channel) => (isMaterialise ? title[wholeAt + 'COLOR='.length + channel] / 255 : 1));
  packedColors.forEach((bits, face) => {
    const own = (isMaterialise ? [0, 5, 10] : [10, 5, 0]).map((shift) => ((bits >> shift) & 31) / 31);
    colors.values.push(...(isMaterialise === !(bits & COLOR_FLAG) ? own : whole));
    colors.indices.push(face, face, face);
  });
}

function parseText(words: Words): Faces {
  const faces = new Faces();
  const { positions } = faces;
  const next = (): string => words.nextOfAnyLine().toLowerCase();
  // A name or a comment takes the rest of its line, unless the whole file is on that.
  const skipName = (): void => void (/\bfacet\s+normal\b/i.test(words.peekName()) || words.nextLine());
  let isInSolid = false;
  for (let word; (word = next());) {
    if (word === 'end') word += next();
    if (word === 'vertex') {
      if (!isInSolid) words.fail('a vertex is in no solid');
      positions.indices.push(positions.count);
      for (let axis = 0; axis < 3; axis++) positions.values.push(words.toNumber(words.nextOfAnyLine()));
    } else if (word === 'facet' && faces.openCorners > 0) words.fail('a facet has no "endfacet"');
    else if (word === 'normal') for (let axis = 0; axis < 3; axis++) words.next();
    else if (word === 'endfacet') {
      if (faces.openCorners < 3) words.fail('a facet has fewer than three vertices');
      faces.endFace();
    } else if (word === 'solid' || word === 'endsolid') {
      if (faces.openCorners > 0) words.fail('a facet has no "endfacet"');
      if ((isInSolid = word === 'solid')) startSolid(faces, words.peekName().replace(/\s*\bfacet\s+normal\b.*/i, ''));
      skipName();
    } else if (!/^(facet|outer|loop|endloop)$/.test(word)) skipName();
  }
  if (faces.partNames.length === 0) throw new Error('it is not an STL file');
  if (isInSolid) throw new Error('it is cut off before its last "endsolid"');
  return faces;
}

function startSolid(faces: Faces, name: string): void {
  faces.startRun(faces.partNames.push(name) - 1, PLAIN_MATERIAL);
}

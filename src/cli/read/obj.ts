import { checkCounts, Faces, guessColorRange, type CornerValues } from './faces';
import { facesToInput } from './faces-to-input';
import type { Input } from './input';
import { PLAIN_MATERIAL } from './material';
import { readMaterialLibraries } from './mtl';
import type { Surroundings } from './surroundings';
import { quote, Words } from './words';

const LEFT_OUT: [what: string, keywords: string][] = [
  ['points and lines are left out', 'p l'],
  ['free-form curves and surfaces are left out. Export them as polygons', 'curv curv2 surf'],
];
/** These change no polygon, or only describe what is left out. */
const PASSED_OVER = new Set(
  's vp cstype deg bmat step parm trim hole scrv sp end con mg bevel c_interp d_interp lod maplib usemap shadow_obj trace_obj ctech stech'.split(
    ' ',
  ),
);

/** Each object or group is a part. */
export async function readObj(file: Uint8Array, surroundings: Surroundings): Promise<Input> {
  const words = new Words(file);
  const faces = new Faces();
  const libraries: string[] = [];
  /** Of each run. */
  const materialNames: string[] = [];
  let [partName, materialName]: [string | null, string] = ['', ''];
  let unknown: string | undefined;

  while (words.nextLine()) {
    const keyword = words.next().toLowerCase();
    if (keyword === 'v') readVertex(words, faces);
    else if (keyword === 'vn') readNumbers(words, faces.normals, 3);
    else if (keyword === 'vt') readNumbers(words, faces.uvs, 1);
    else if (keyword === 'f' || keyword === 'fo') {
      if (partName !== null || materialName !== materialNames.at(-1)) {
        if (partName !== null) faces.partNames.push(partName);
        faces.startRun(faces.partNames.length - 1, PLAIN_MATERIAL);
        materialNames.push(materialName);
        partName = null;
      }
      readFace(words, faces);
    } else if (keyword === 'o' || keyword === 'g') partName = words.peekName();
    else if (keyword === 'usemtl') materialName = words.peekName();
    else if (keyword === 'mtllib') libraries.push(words.peekName());
    else if (keyword && !PASSED_OVER.has(keyword)) {
      const [leftOut] = LEFT_OUT.find(([, keywords]) => keywords.split(' ').includes(keyword)) ?? [];
      surroundings.warnings.add(
        leftOut ?? (unknown ??= words.locate(`${quote(keyword)} is not OBJ; such lines are left out`)),
      );
    }
  }

  const materials = await readMaterialLibraries(libraries, new Set(materialNames), surroundings);
  faces.runs.forEach((run, at) => (run.material = materials.get(materialNames[at]) ?? PLAIN_MATERIAL));
  const { colors, positions } = faces;
  const range = guessColorRange(colors.values);
  // A vertex without a colour has left a hole.
  colors.values = Array.from(colors.values, (value) => (value ?? range) / range);
  colors.indices = colors.count > 0 ? positions.indices : [];
  return facesToInput(faces, surroundings);
}

/** After x, y and z may come a weight, or red, green and blue. */
function readVertex(words: Words, { positions, colors }: Faces): void {
  readNumbers(words, positions, 3);
  const color = [words.next(), words.next(), words.next()];
  if (color[2]) color.forEach((word, at) => (colors.values[positions.values.length - 3 + at] = words.toNumber(word)));
}

/** Those after the first `required` default to 0. */
function readNumbers(words: Words, target: CornerValues, required: number): void {
  for (let item = 0; item < target.itemSize; item++) {
    const word = words.next();
    target.values.push(word || item < required ? words.toNumber(word) : 0);
  }
  checkCounts({ vertices: target.count });
}

/** A corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`, counted from 1, or back from the last so far. */
function readFace(words: Words, faces: Faces): void {
  const attributes = [faces.positions, faces.uvs, faces.normals];
  const add = ({ indices, count }: CornerValues, word: string): void => {
    const number = word ? words.toNumber(word) : 0;
    if (!Number.isInteger(number) || number < -count) words.fail(`the vertex ${quote(word)} does not exist`);
    indices.push(number < 0 ? count + number : number - 1);
  };
  let corners = 0;
  for (let word; (word = words.next()); corners++) {
    if (words.isAtEnd && word.endsWith('/')) words.fail('a corner is cut off');
    // `split` would take as long as all the rest.
    for (let at = 0, start = 0; at < attributes.length; at++) {
      const slash = word.indexOf('/', start);
      const end = slash < 0 ? word.length : slash;
      add(attributes[at], word.slice(start, end));
      start = end + 1;
    }
  }
  if (corners < 3 && words.isAtEnd) words.fail('a face is cut off');
  faces.endFace();
}

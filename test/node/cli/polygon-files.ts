import fc from 'fast-check';
import { Euler, ShapeUtils, Vector2, Vector3 } from 'three';

export interface Polygon {
  corners: Vector3[];
  /** As long as its area is large. */
  facing: Vector3;
  /** Round the point that all of its corners can be seen from. */
  fan: Vector3[][];
}

const between = (min: number, max: number) =>
  fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);
const triple = (most: number) => fc.tuple(between(-most, most), between(-most, most), between(-most, most));

/** Stars with random arms, so mostly concave, in any plane. */
export const polygons = fc.array(
  fc
    .record({ radii: fc.array(between(1, 5), { minLength: 3, maxLength: 12 }), turn: triple(3), place: triple(20) })
    .map(({ radii, turn, place }): Polygon => {
      const outline = radii.map((radius, at) =>
        new Vector2(radius, 0).rotateAround(new Vector2(), (2 * Math.PI * at) / radii.length),
      );
      const [euler, centre] = [new Euler(...turn), new Vector3(...place)];
      const corners = outline.map(({ x, y }) => new Vector3(x, y, 0).applyEuler(euler).add(centre));
      const fan = corners.map((corner, at) => [centre, corner, corners[(at + 1) % corners.length]]);
      return { corners, fan, facing: new Vector3(0, 0, ShapeUtils.area(outline)).applyEuler(euler) };
    }),
  { minLength: 1, maxLength: 5 },
);

export const spellings = fc.record({
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  space: fc.constantFrom(' ', '  ', '\t', ' \t '),
  digits: fc.constantFrom('plain', 'exponent', 'sign'),
  hasBom: fc.boolean(),
  hasComments: fc.boolean(),
  isIndented: fc.boolean(),
  endsLastLine: fc.boolean(),
  /** Chooses among what only one format has. */
  variant: fc.nat(23),
});
type Spelling = typeof spellings extends fc.Arbitrary<infer Value> ? Value : never;
type Line = (string | number)[];

function spell(lines: Line[], { lineEnd, space, digits, hasBom, isIndented, endsLastLine }: Spelling): string {
  const spellWord = (word: string | number): string =>
    typeof word === 'string'
      ? word
      : digits === 'exponent'
        ? word.toExponential(9).toUpperCase()
        : (digits === 'sign' && word >= 0 ? '+' : '') + word.toFixed(8);
  const text = lines
    .map((words, at) => (isIndented && at > 0 ? space : '') + words.map(spellWord).join(space))
    .join(lineEnd);
  return (hasBom ? '\uFEFF' : '') + text + (endsLastLine ? lineEnd : '');
}

function writeObj(faces: Polygon[], spelling: Spelling): string {
  const { variant, hasComments, lineEnd } = spelling;
  const comment = hasComments ? ['#', 'f 1 2 3 C:\\'] : [];
  const lines: Line[] = [comment, ['vt', 0.5, 0.5], ['vn', 0, 0, 1]];
  let count = 0;
  for (const { corners } of faces) {
    lines.push(
      [variant % 2 ? 'o' : 'g', `part ${count}`],
      ...corners.map((corner) => ['v', ...corner, ...(variant % 5 ? [] : [1]), ...comment]),
    );
    count += corners.length;
    const words = corners.map(
      (_, at) => `${at - corners.length + (variant % 3 ? count + 1 : 0)}${['', '/1', '//1', '/1/1'][variant % 4]}`,
    );
    if (variant >= 12) words[1] += `${variant % 2 ? ' ' : ''}\\${lineEnd}`;
    lines.push([], ['s', 'off'], ['f', ...words, ...comment]);
  }
  return spell(lines, spelling);
}

function writePly(faces: Polygon[], spelling: Spelling): string | Uint8Array {
  const { variant, hasComments } = spelling;
  const format = ['ascii', 'binary_little_endian', 'binary_big_endian'][variant % 3];
  let count = 0;
  const vertexRows = faces.flatMap(({ corners }) => corners.map(({ x, y, z }) => [x, 7, y, z]));
  const faceRows = faces.map(({ corners }) => [corners.length, ...corners.map(() => count++), 1]);
  const [float, int] = variant % 2 ? ['float', 'int'] : ['float32', 'uint32'];
  const elements = [
    {
      rows: vertexRows,
      isFace: false,
      header: [
        ['element', 'vertex', `${count}`],
        ...['x', 'quality', 'y', 'z'].map((name) => ['property', float, name]),
      ],
    },
    {
      rows: faceRows,
      isFace: true,
      header: [
        ['element', 'face', `${faces.length}`],
        ['property', 'list', int, int, variant % 4 ? 'vertex_indices' : 'vertex_index'],
        ['property', int, 'flags'],
      ],
    },
  ];
  if (variant >= 12) elements.reverse();
  const remarks = hasComments
    ? [
        ['comment', 'end_header element face 9'],
        ['obj_info', 'scanner'],
        ['Created', 'by', 'a', 'tool'],
      ]
    : [];
  const header = [
    ['ply'],
    ['format', format, '1.0'],
    ...remarks,
    ...elements.flatMap(({ header }) => header),
    ['end_header'],
  ];
  if (format === 'ascii')
    return spell(
      [...header, ...elements.flatMap(({ rows, isFace }) => rows.map((row) => (isFace ? row.map(String) : row)))],
      spelling,
    );
  const bodies = elements.map(({ rows, isFace }) =>
    Buffer.from((isFace ? Int32Array : Float32Array).from(rows.flat()).buffer),
  );
  const text = spell(header, { ...spelling, endsLastLine: true });
  return Buffer.concat([
    Buffer.from(text),
    ...bodies.map((body) => (format === 'binary_big_endian' ? body.swap32() : body)),
  ]);
}

function writeStl(faces: Polygon[], spelling: Spelling): string | Uint8Array {
  const { variant, hasComments } = spelling;
  if (variant % 4 === 0) {
    const triangles = faces.flatMap(({ fan }) => fan);
    const title = Buffer.from((variant % 8 ? 'solid a' : '').padEnd(80, hasComments ? ' ' : '\0'));
    const rows = triangles.map((corners) =>
      Buffer.from(Float32Array.of(0, 0, 0, ...corners.flatMap((corner) => [...corner]), 0).buffer, 0, 50),
    );
    return Buffer.concat([title, Buffer.from(Uint32Array.of(triangles.length).buffer), ...rows]);
  }
  const comment = hasComments ? [[['#', '//', ';'][variant % 3], 'a vertex 1 2 3']] : [];
  const lines = faces.flatMap(({ fan }): Line[] => [
    ...comment,
    ['solid', variant % 3 ? 'vertex of a solid' : ''],
    ...fan.flatMap((corners) => [
      ['facet', 'normal', '-1.#IND00', 0, 0],
      ['outer', 'loop'],
      ...comment,
      ...corners.map((corner) => ['vertex', ...corner]),
      ['endloop'],
      ['endfacet'],
    ]),
    [variant % 5 ? 'endsolid' : 'end solid'],
  ]);
  const text = spell(lines, spelling);
  return variant >= 12 ? text.toUpperCase() : text;
}

export const WRITERS = { obj: writeObj, ply: writePly, stl: writeStl };

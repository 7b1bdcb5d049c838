import fc from 'fast-check';
import sharp from 'sharp';
import { Color, SRGBColorSpace, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { makeFolder, makeRamp } from './files';
import { readSurface, startCommand } from './output';
import { polygons, spellings, WRITERS } from './polygon-files';

const png = await makeRamp(8);
const SQUARE = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3 4/4\n';
const withMtl = (mtl: string, others = {}) => ({
  'a.obj': `mtllib a.mtl\n${SQUARE}`,
  'a.mtl': `newmtl paint\n${mtl}\n`,
  't.png': png,
  ...others,
});
const toPly = (
  vertexProperties: string[],
  vertices: string[],
  faceProperties: string[],
  faces: string[],
  comments: string[] = [],
) =>
  [
    'ply',
    'format ascii 1.0',
    ...comments,
    `element vertex ${vertices.length}`,
    ...['float x', 'float y', 'float z', ...vertexProperties].map((each) => `property ${each}`),
    `element face ${faces.length}`,
    ...['list uchar int vertex_indices', ...faceProperties].map((each) => `property ${each}`),
    'end_header',
    ...vertices,
    ...faces,
    '',
  ].join('\n');
const RGB = ['uchar red', 'uchar green', 'uchar blue'];
const CORNERS = ['0 0 0', '1 0 0', '1 1 0', '0 1 0'];

async function listColors(files: Record<string, string | Uint8Array>): Promise<string[]> {
  const { array } = (await readSurface(files)).primitives[0].attributes.color;
  const colors = Array.from({ length: array.length / 3 }, (_, at) =>
    new Color().fromArray(array, 3 * at).getHexString(SRGBColorSpace),
  );
  return [...new Set(colors)].sort();
}

it.each(Object.entries(WRITERS))(
  'random polygons in any spelling of %s keep their area and their side',
  (format, write) =>
    fc.assert(
      fc.asyncProperty(polygons, spellings, async (faces, spelling) => {
        const { area, facing, report } = await readSurface({ [`a.${format}`]: write(faces, spelling) });
        expect(area).toBeCloseTo(
          faces.reduce((sum, face) => sum + face.facing.length(), 0),
          1,
        );
        expect(facing.distanceTo(faces.reduce((sum, face) => sum.add(face.facing), new Vector3()))).toBeLessThan(0.05);
        expect(report.warnings).toEqual([]);
      }),
      { seed: 13, numRuns: 60 },
    ),
);

describe('OBJ', () => {
  it('fills a face with a slit to its hole, and warns of one that crosses itself', async () => {
    const points = 'v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\n';
    expect(await readSurface({ 'a.obj': `${points}f 1 2 3 4 1 5 6 7 8 5` })).toMatchObject({
      area: 8,
      report: { warnings: [] },
    });
    expect((await readSurface({ 'a.obj': `${points}f 1 2 6 7` })).report.warnings).toEqual([
      expect.stringContaining('cross themselves'),
    ]);
  });

  it('names what it leaves out', async () => {
    const { report } = await readSurface(
      withMtl('bump t.png', { 'a.obj': `mtllib a.mtl\n${SQUARE}surf 0 1 0 1 1 2 3 4\n3 4\n` }),
    );
    expect(report.warnings).toEqual(
      [/free-form/, /line 13, "3" is not OBJ/, /bump is left out/].map((text) => expect.stringMatching(text)),
    );
  });

  it('keeps the colours of its vertices, in either range', async () => {
    for (const top of [1, 255])
      expect(await listColors({ 'a.obj': `v 0 0 0 ${top} 0 0\nv 1 0 0 0 ${top} 0\nv 0 1 0\nf 1 2 3` })).toEqual([
        '00ff00',
        'ff0000',
        'ffffff',
      ]);
  });

  it('keeps only the finest of the objects that are named as levels', async () => {
    const obj = 'v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 1 0\no a_LOD1\nf 1 2 4\no a_LOD0\nf 1 2 3';
    expect((await readSurface({ 'a.obj': obj })).area).toBe(2);
  });

  it.each([
    ['Tr 1', 1],
    ['Tr 0', 1],
    ['Tr 0.25', 0.75],
    ['d 0.5\nTr 0', 0.5],
    ['d -halo 0.5', 0.5],
    ['Kd 0 0 0', 1],
    ['Kd 1 # white', 1],
  ])('with %j beside a map, shows that map at an opacity of %d', async (statements, opacity) => {
    const { materials, images } = await readSurface(withMtl(`${statements}\nmap_Kd t.png`));
    expect(materials[0].pbrMetallicRoughness.baseColorFactor).toEqual(
      [1, 1, 1, opacity].map((value) => expect.closeTo(value)),
    );
    expect([materials[0].alphaMode, Buffer.from(images[0]!)]).toEqual([opacity < 1 ? 'BLEND' : undefined, png]);
  });

  it.each<[string, Record<string, string | Uint8Array>]>([
    ['after a comment', withMtl('map_Kd t.png #bricks', { 'a.obj': `mtllib a.mtl # colours\n${SQUARE}` })],
    [
      'for a name with # in it',
      {
        ...withMtl('Kd 1 0 0\nnewmtl paint #2\nmap_Kd t.png'),
        'a.obj': `mtllib a.mtl\n${SQUARE.replace('paint', 'paint #2')}`,
      },
    ],
    [
      'beside the model, with the MTL elsewhere',
      { 'a.obj': `mtllib m/a.mtl\n${SQUARE}`, 'm/a.mtl': 'newmtl paint\nmap_Kd maps/t.png', 't.png': png },
    ],
    [
      "at the end of the author's path, in another case",
      withMtl('map_Kd -bm 1 -s 1 1 "C:\\my work\\Maps\\U 1.PNG"', { 'maps/u 1.png': png }),
    ],
  ])('finds a texture %s', async (_name, files) => {
    expect(Buffer.from((await readSurface(files)).images[0]!)).toEqual(png);
  });

  it("puts an opacity map into the colour map's alpha", async () => {
    const mask = await sharp(Uint8Array.of(0, 255), { raw: { width: 2, height: 1, channels: 1 } })
      .png()
      .toBuffer();
    const { materials, images } = await readSurface(withMtl('map_Kd t.png\nmap_d mask.png', { 'mask.png': mask }));
    const texels = await sharp(images[0]!).raw().toBuffer();
    expect([materials[0].alphaMode, texels[3], texels[28], texels[31]]).toEqual(['MASK', 0, 224, 255]);
  });
});

describe('PLY', () => {
  it('keeps every 8-bit colour', async () => {
    const greys = Array.from({ length: 256 }, (_, grey) => grey);
    const vertices = greys.flatMap((grey) =>
      [`${grey} 0 0`, `${grey + 0.5} 0 0`, `${grey} 1 0`].map((point) => `${point} ${grey} ${grey} ${grey}`),
    );
    const ply = toPly(
      RGB,
      vertices,
      [],
      greys.map((grey) => `3 ${3 * grey} ${3 * grey + 1} ${3 * grey + 2}`),
    );
    expect(await listColors({ 'a.ply': ply })).toEqual(
      greys.map((grey) => grey.toString(16).padStart(2, '0').repeat(3)),
    );
  });

  it('takes the colours of its faces or of its vertices, whichever are in use', async () => {
    const write = (vertex: string, first: string, second: string) => ({
      'a.ply': toPly(
        RGB,
        CORNERS.map((point) => `${point} ${vertex}`),
        RGB,
        [`3 0 1 2 ${first}`, `3 0 2 3 ${second}`],
      ),
    });
    expect(await listColors(write('255 255 255', '255 0 0', '0 0 255'))).toEqual(['0000ff', 'ff0000']);
    expect(await listColors(write('0 255 0', '255 255 255', '255 255 255'))).toEqual(['00ff00']);
  });

  it('gives each face its texture, in place of the same colours on its vertices', async () => {
    const ply = toPly(
      RGB,
      CORNERS.map((point) => `${point} 9 9 9`),
      ['list uchar float texcoord', 'int texnumber'],
      ['3 0 1 2 6 0 0 1 0 1 1 0', '3 0 2 3 6 0 0 1 1 0 1 1'],
      ['comment TextureFile a.png', 'comment TextureFile b.png'],
    );
    const { primitives, images } = await readSurface({ 'a.ply': ply, 'a.png': png, 'b.png': await makeRamp(4) });
    expect(images).toHaveLength(2);
    for (const {
      attributes: { position, uv, color },
    } of primitives) {
      expect(color).toBeUndefined();
      expect([...uv.array]).toEqual(
        [0, 1, 2].flatMap((at) => [position.array[3 * at], 1 - position.array[3 * at + 1]]),
      );
    }
  });

  it('reads strips', async () => {
    const ply = toPly([], CORNERS, [], ['8 0 1 3 2 -1 0 1 2']).replace('element face', 'element tristrips');
    expect((await readSurface({ 'a.ply': ply })).facing.toArray()).toEqual([0, 0, 1.5]);
  });

  it('prints only JSON with --json, whatever its header holds', async () => {
    const input = makeFolder({ 'a.ply': toPly([], CORNERS, [], ['4 0 1 2 3'], ['Created by a tool']) });
    const { stdout } = await startCommand('build', input, '-o', makeFolder(), '--json', '--threads', '0').ended;
    expect(JSON.parse(stdout).sourceTriangles).toBe(2);
  });
});

it.each([
  ['COLOR=\0\xff\0\xff', [31, 0x8000], ['00ff00', 'ff0000']],
  ['VisCAM', [0x8000 | 31, 0], ['0000ff', 'ffffff']],
])('binary STL with the title %j keeps its colours', async (title, packed, colors) => {
  const rows = packed.map((bits, z) =>
    Buffer.concat([
      Buffer.from(Float32Array.of(0, 0, 0, 0, 0, z, 1, 0, z, 0, 1, z).buffer),
      Buffer.from(Uint16Array.of(bits).buffer),
    ]),
  );
  const stl = Buffer.concat([Buffer.from(title.padEnd(80), 'latin1'), Buffer.from([2, 0, 0, 0]), ...rows]);
  expect(await listColors({ 'a.stl': stl })).toEqual(colors);
});

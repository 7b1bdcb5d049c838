import { Faces, guessColorRange, type CornerValues } from './faces';
import { facesToInput } from './faces-to-input';
import type { Input } from './input';
import { PLAIN_MATERIAL, withColorMap, type Material } from './material';
import { parsePly, type Column } from './ply-file';
import type { Surroundings } from './surroundings';

type Columns = Map<string, Column> | undefined;

/** Each attribute's spellings. */
const NAMES = {
  position: ['x y z'],
  normal: ['nx ny nz', 'normal_x normal_y normal_z'],
  uv: ['s t', 'u v', 'texture_u texture_v', 'texture_s texture_t', 'tx ty'],
  color: ['red green blue', 'diffuse_red diffuse_green diffuse_blue', 'r g b', 'diffuse_r diffuse_g diffuse_b'],
  corners: ['vertex_indices', 'vertex_index'],
  others: ['alpha texcoord texnumber'],
};
const WANTED = new Set(Object.values(NAMES).flat().join(' ').split(' '));

/** The whole mesh is one part. */
export async function readPly(file: Uint8Array, surroundings: Surroundings): Promise<Input> {
  const { elements, comments } = parsePly(file, (name) => WANTED.has(name));
  const [ofVertices, ofFaces] = [elements.get('vertex'), elements.get('face')];
  const [[polygons], [strips]] = [ofFaces, elements.get('tristrips')].map((columns) => find(columns, NAMES.corners));
  if (!polygons?.values.length && !strips)
    throw new Error('it is a point cloud: it has no faces with "vertex_indices"');

  const faces = new Faces();
  const { positions, normals, uvs, colors } = faces;
  const materials = await readMaterials(comments, surroundings);
  const textureNumbers = ofFaces?.get('texnumber')?.values;
  faces.partNames.push('');
  faces.startRun(0, materials[0] ?? PLAIN_MATERIAL);
  polygons?.ends?.forEach((end, face) => {
    const material = materials[textureNumbers?.[face] ?? 0] ?? PLAIN_MATERIAL;
    if (material !== faces.runs.at(-1)!.material) faces.startRun(0, material);
    for (let at = positions.indices.length; at < end; at++) positions.indices.push(polygons.values[at]);
    faces.endFace();
  });
  if (strips) addStrips(strips, faces);

  const share = (target: CornerValues, columns: Column[], indices = positions.indices): void =>
    void (columns.length > 0 && Object.assign(target, { values: interleave(columns), indices }));
  share(positions, find(ofVertices, NAMES.position));
  share(normals, find(ofVertices, NAMES.normal));
  share(uvs, find(ofVertices, NAMES.uv));
  const cornerUvs = ofFaces?.get('texcoord');
  if (cornerUvs?.ends && cornerUvs.values.length > 0) {
    uvs.values = cornerUvs.values;
    uvs.indices = mapCorners(faces, (face, corner) => {
      const at = (cornerUvs.ends![face - 1] ?? 0) + 2 * corner;
      return at + 2 <= cornerUvs.ends![face] ? at / 2 : -1;
    });
  }

  // Tools that write both leave those that are not in use at one colour.
  const [byVertex, byFace] = [ofVertices, ofFaces].map((columns) => find(columns, NAMES.color));
  const isByFace =
    byFace.length > 0 && (byVertex.length === 0 || !isUniform(byFace) || (isUniform(byVertex) && !isWhite(byFace)));
  const channels = isByFace ? byFace : byVertex;
  share(colors, channels, isByFace ? mapCorners(faces, (face) => face) : undefined);
  const range =
    channels[0]?.type === 'Uint8'
      ? 255
      : colors.values.some((value) => value > 255)
        ? 65_535
        : guessColorRange(colors.values);
  colors.values = colors.values.map((value) => value / range);
  const alphas = (isByFace ? ofFaces : ofVertices)?.get('alpha')?.values;
  if (alphas?.some((alpha) => alpha > 0 && alpha < range)) surroundings.warnings.add("its colours' alpha is left out");
  return facesToInput(faces, surroundings);
}

/** The columns of the first spelling that the element has in full. */
function find(columns: Columns, spellings: string[]): Column[] {
  const found = spellings.map((names) => names.split(' ').map((name) => columns?.get(name)));
  return found.find((each): each is Column[] => each.every(Boolean)) ?? [];
}

function interleave(columns: Column[]): number[] {
  const values: number[] = [];
  columns[0].values.forEach((_, row) => columns.forEach((column) => values.push(column.values[row])));
  return values;
}

function isUniform(columns: Column[]): boolean {
  return columns.every(({ values }) => values.every((value) => value === values[0]));
}

function isWhite(channels: Column[]): boolean {
  return channels.every(({ values }) => values[0] === 255);
}

function mapCorners({ ends }: Faces, indexOf: (face: number, corner: number) => number): number[] {
  const indices: number[] = [];
  ends.forEach((end, face) => {
    for (let corner = 0; indices.length < end; corner++) indices.push(indexOf(face, corner));
  });
  return indices;
}

/** A -1 starts another strip. */
function addStrips({ values, ends = [] }: Column, faces: Faces): void {
  const rowStarts = new Set(ends);
  for (let at = 0, length = 0; at < values.length; at++) {
    length = values[at] < 0 ? 0 : rowStarts.has(at) ? 1 : length + 1;
    if (length < 3) continue;
    faces.positions.indices.push(values[at - 1 - (length % 2)], values[at - 2 + (length % 2)], values[at]);
    faces.endFace();
  }
}

async function readMaterials(comments: string[], surroundings: Surroundings): Promise<Material[]> {
  const materials: Material[] = [];
  for (const path of comments.flatMap((comment) => /^TextureFile\s+(.+)/i.exec(comment)?.[1] ?? [])) {
    const image = await surroundings.readImage(path, () => surroundings.read(path));
    materials.push(image ? withColorMap(PLAIN_MATERIAL, { image }) : PLAIN_MATERIAL);
  }
  return materials;
}

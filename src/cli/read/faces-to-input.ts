import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { MeshoptTangents } from 'meshoptimizer/tangents';
import { BufferAttribute, BufferGeometry, Color, MathUtils, Matrix4, SRGBColorSpace } from 'three';
import { groupLevelsByName } from '../../core/level-names';
import type { CornerValues, Faces } from './faces';
import type { Input, Shape } from './input';
import type { Surroundings } from './surroundings';
import { triangulate } from './triangulate';

/** A first vertex farther out than this is taken for a survey coordinate. */
const FAR = 1000;

/** Cuts the faces into triangles, smooths those without normals, and gives each part its shapes. */
export async function facesToInput(faces: Faces, { settings, warnings }: Surroundings): Promise<Input> {
  checkIndices(faces);
  await Promise.all([MeshoptSimplifier.ready, MeshoptTangents.ready]);
  const { corners, starts, crossedCount } = cutFaces(faces);
  if (crossedCount > 0)
    warnings.add(`${crossedCount} of its faces cross themselves, and may be filled otherwise than meant`);
  const { positions, offset } = recentre(faces.positions);
  const normals = await findNormals(faces, corners, positions, settings.creaseAngle);
  const geometry = weldCorners(faces, corners, positions, normals);
  // Scanning tools write the same colours to the vertices and to the texture.
  const { color: _color, ...attributes } = geometry.attributes;
  const textured = Object.assign(new BufferGeometry().setIndex(geometry.index), { attributes });

  const shapes = faces.partNames.map((): Shape[] => []);
  faces.runs.forEach(({ firstFace, part, material }, run) => {
    const [start, end] = [firstFace, faces.runs[run + 1]?.firstFace ?? faces.ends.length].map((face) => starts[face]);
    const hasMap = material.pbrMetallicRoughness?.baseColorTexture;
    if (end > start) shapes[part].push({ geometry: hasMap ? textured : geometry, start, count: end - start, material });
  });
  const parts = faces.partNames.map((name) => ({ name, parent: -1 }));
  const levels = groupLevelsByName([...parts.keys()], (part) => parts[part].name);
  for (const [, ...coarser] of levels) for (const part of coarser) shapes[part] = [];
  const matrix = new Matrix4().makeTranslation(offset[0], offset[1], offset[2]);
  return { parts, placements: shapes.map((shapes, part) => ({ shapes, matrix, part })) };
}

function checkIndices({ positions, uvs }: Faces): void {
  const missing = positions.indices.find(
    (index) => !(index >= 0 && index < positions.count && Number.isInteger(index)),
  );
  if (missing !== undefined)
    throw new Error(`it has ${positions.count} vertices, and a face whose vertex does not exist`);
  // Some exporters number coordinates that they do not write at all.
  if (uvs.count > 0 && uvs.indices.some((index) => index >= uvs.count))
    throw new Error('it has a face whose texture coordinates do not exist');
}

/** Three corners for each triangle, and for each face, and for the end, where its own start among them. */
function cutFaces({ positions, ends, triangleCount }: Faces): {
  corners: Uint32Array;
  starts: Uint32Array;
  crossedCount: number;
} {
  const corners = new Uint32Array(3 * triangleCount);
  const starts = new Uint32Array(ends.length + 1);
  let [length, crossedCount] = [0, 0];
  ends.forEach((end, face) => {
    const first = ends[face - 1] ?? 0;
    if (end - first === 3) for (let corner = first; corner < end; corner++) corners[length++] = corner;
    else if (end - first > 3) {
      const { triangles, isExact } = triangulate(positions.values, positions.indices.slice(first, end));
      for (const corner of triangles) corners[length++] = first + corner;
      crossedCount += Number(!isExact);
    }
    starts[face + 1] = length;
  });
  return { corners: corners.subarray(0, length), starts, crossedCount };
}

/** Big coordinates are moved before they become 32-bit. */
function recentre({ values, indices }: CornerValues): { positions: Float32Array; offset: number[] } {
  const offset = [0, 1, 2]
    .map((axis) => values[3 * indices[0] + axis])
    .map((value) => (Number.isFinite(value) && Math.abs(value) > FAR ? Math.round(value) : 0));
  return { positions: new Float32Array(values.length).map((_, at) => values[at] - offset[at % 3]), offset };
}

/** One for each of `corners`: the file's where it has a true one. Null when all is to be shaded flat. */
async function findNormals(
  faces: Faces,
  corners: Uint32Array,
  positions: Float32Array,
  creaseAngle: number,
): Promise<Float32Array | null> {
  const { values, indices } = faces.normals;
  const hasOwn = (corner: number): boolean => {
    const at = 3 * indices[corner];
    return at >= 0 && values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2 > 0;
  };
  if (corners.length === 0 || (creaseAngle === 0 && !corners.some(hasOwn))) return null;
  const normals = corners.every(hasOwn)
    ? new Float32Array(3 * corners.length)
    : MeshoptTangents.generateNormals(
        corners.map((corner) => faces.positions.indices[corner]),
        positions,
        3,
        MathUtils.degToRad(creaseAngle),
      );
  corners.forEach((corner, at) => {
    if (hasOwn(corner))
      for (let axis = 0; axis < 3; axis++) normals[3 * at + axis] = values[3 * indices[corner] + axis];
  });
  return normals;
}

/** A corner shares the vertex of the last one at its position, if they agree in all else. The builder welds the rest. */
function weldCorners(
  faces: Faces,
  corners: Uint32Array,
  positions: Float32Array,
  normals: Float32Array | null,
): BufferGeometry {
  const { uvs, colors } = faces;
  const agree = (a: number, b: number): boolean =>
    uvs.indices[corners[a]] === uvs.indices[corners[b]] &&
    colors.indices[corners[a]] === colors.indices[corners[b]] &&
    (!normals ||
      (normals[3 * a] === normals[3 * b] &&
        normals[3 * a + 1] === normals[3 * b + 1] &&
        normals[3 * a + 2] === normals[3 * b + 2]));
  const firstEqual = MeshoptSimplifier.generatePositionRemap(positions, 3);
  const lastVertices = new Int32Array(faces.positions.count).fill(-1);
  /** For each vertex, its first place in `corners`. */
  const places: number[] = [];
  const indices = corners.map((corner, at) => {
    const position = firstEqual[faces.positions.indices[corner]];
    const last = lastVertices[position];
    return last >= 0 && agree(places[last], at) ? last : (lastVertices[position] = places.push(at) - 1);
  });

  const geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
  const fill = (name: string, itemSize: number, read: (place: number, item: number) => number): void => {
    const array = new Float32Array(places.length * itemSize);
    for (let vertex = 0, at = 0; vertex < places.length; vertex++)
      for (let item = 0; item < itemSize; item++) array[at++] = read(places[vertex], item);
    geometry.setAttribute(name, new BufferAttribute(array, itemSize));
  };
  const valueOf = ({ values, indices, itemSize }: CornerValues, place: number, item: number): number | undefined =>
    values[itemSize * indices[corners[place]] + item];
  const color = new Color();
  fill('position', 3, (place, axis) => positions[3 * faces.positions.indices[corners[place]] + axis]);
  if (normals) fill('normal', 3, (place, axis) => normals[3 * place + axis]);
  // glTF counts v from the top of an image.
  if (uvs.count > 0)
    fill('uv', 2, (place, axis) => (axis === 0 ? (valueOf(uvs, place, 0) ?? 0) : 1 - (valueOf(uvs, place, 1) ?? 0)));
  if (colors.count > 0)
    fill('color', 3, (place, channel) => color.setRGB(valueOf(colors, place, channel) ?? 1, 0, 0, SRGBColorSpace).r);
  return geometry;
}

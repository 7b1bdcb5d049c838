import { BufferAttribute, MathUtils, Matrix4, type BufferGeometry } from 'three';
import { toCreasedNormals } from 'three/examples/jsm/utils/BufferGeometryUtils.js';

// What OBJ, STL and PLY have in common.

/** A first vertex farther out than this is taken for a survey coordinate. */
const FAR = 1000;
/** Of the radius. Corners this near count as one when normals are smoothed. */
const WELD_TOLERANCE = 1e-7;

/**
 * three's parsers make 32-bit floats, so big coordinates are moved in the text before they see it. `vertexLine` captures
 * a line's start, then x, y and z. The matrix moves them back.
 */
export function recentreText(text: string, vertexLine: RegExp): { text: string; matrix: Matrix4 } {
  const [first] = text.matchAll(vertexLine);
  const offset = [2, 3, 4].map((group) => chooseOffset(Number(first?.[group])));
  const matrix = new Matrix4().makeTranslation(offset[0], offset[1], offset[2]);
  if (offset.every((value) => value === 0)) return { text, matrix };
  const move = (_line: string, start: string, ...point: string[]): string =>
    start + offset.map((value, axis) => Number(point[axis]) - value).join(' ');
  return { text: text.replace(vertexLine, move), matrix };
}

/** The same for positions that were read as 64-bit floats. */
export function recentreGeometry(geometry: BufferGeometry): Matrix4 {
  const { array } = geometry.getAttribute('position');
  const offset = [0, 1, 2].map((axis) => chooseOffset(array[axis]));
  const moved = new Float32Array(array.length);
  for (let at = 0; at < array.length; at++) moved[at] = array[at] - offset[at % 3];
  geometry.setAttribute('position', new BufferAttribute(moved, 3));
  return new Matrix4().makeTranslation(offset[0], offset[1], offset[2]);
}

export function smoothNormals(geometry: BufferGeometry, creaseAngle: number): BufferGeometry {
  geometry.deleteAttribute('normal');
  const positions = geometry.getAttribute('position').array;
  let reach = 0;
  for (let at = 0; at < positions.length; at++) reach = Math.max(reach, Math.abs(positions[at]));
  // Without normals, glTF is shaded flat. A NaN is reported later, with the part's name.
  if (creaseAngle === 0 || !Number.isFinite(reach)) return geometry;
  return toCreasedNormals(geometry, MathUtils.degToRad(creaseAngle), reach * WELD_TOLERANCE);
}

/** These formats count v from the bottom of an image, and glTF from the top. */
export function flipV(geometry: BufferGeometry): void {
  const uv = geometry.getAttribute('uv');
  for (let vertex = 0; vertex < (uv?.count ?? 0); vertex++) uv.setY(vertex, 1 - uv.getY(vertex));
}

function chooseOffset(coordinate: number): number {
  return Number.isFinite(coordinate) && Math.abs(coordinate) > FAR ? Math.round(coordinate) : 0;
}

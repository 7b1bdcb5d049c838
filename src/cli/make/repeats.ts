import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Box } from '../../core/box';
import { isWorthSharing } from '../../core/repeat-rule';
import { groupBy } from '../group-by';
import { hashOf } from '../hash';
import { countShapeTriangles, type Placement, type Shape } from '../read/input';
import { flatten } from './flatten';
import { Palette } from './palette';
import { ZERO } from './space';

/** A plain mesh is stored once when its other copies would add this many triangles to the download. */
const PLENTY_SAVED_TRIANGLES = 500_000;
const SHEAR_TOLERANCE = 1e-5;

const MIRROR = new Matrix4().makeScale(-1, 1, 1);

export interface Repeat {
  /** One copy, in its own space. */
  master: Placement;
  /** None is mirrored or sheared, so each is a translation, a rotation and a scale. */
  copies: Placement[];
}

/** Finds the meshes that repeat enough to be stored once, whether the file shares them or holds each again. */
export function findRepeats(
  placements: Placement[],
  boxOf: (shapes: Shape[]) => Box,
  mostTriangles: number,
): { repeats: Repeat[]; others: Placement[] } {
  const isWorthIt = (copies: Placement[]): boolean => {
    const triangles = countShapeTriangles(copies[0].shapes);
    return triangles <= mostTriangles && isWorthSharing(triangles, copies.length, PLENTY_SAVED_TRIANGLES);
  };
  const palette = new Palette();
  const hashes = new Map<Shape[], string>();
  const keyOf = (shapes: Shape[]): string =>
    hashes.get(shapes) ?? hashes.set(shapes, hashShapes(shapes, palette)).get(shapes)!;

  const repeats = groupBy(placements, ({ shapes }) => `${countShapeTriangles(shapes)} ${boxOf(shapes).join()}`)
    .filter(isWorthIt)
    .map((alike) => alike.filter(({ matrix }) => !isSheared(matrix)))
    .flatMap((alike) => groupBy(alike, ({ shapes, matrix }) => `${keyOf(shapes)} ${matrix.determinant() < 0}`))
    .filter(isWorthIt);
  const repeated = new Set(repeats.flat());
  return { repeats: repeats.map(toRepeat), others: placements.filter((placement) => !repeated.has(placement)) };
}

/** Instancing cannot mirror, so mirrored copies share a mirrored master. */
function toRepeat(copies: Placement[]): Repeat {
  const matrix = copies[0].matrix.determinant() < 0 ? MIRROR : new Matrix4();
  return {
    master: { shapes: copies[0].shapes, matrix, part: 0 },
    copies: copies.map((copy) => ({ ...copy, matrix: copy.matrix.clone().multiply(matrix) })),
  };
}

function hashShapes(shapes: Shape[], palette: Palette): string {
  return flatten([{ shapes, matrix: new Matrix4(), part: 0 }], ZERO, palette)
    .flatMap(({ material, indices, attributes }) => [
      material,
      hashOf(indices),
      ...Object.values(attributes).map(({ array }) => hashOf(array)),
    ])
    .join();
}

function isSheared(matrix: Matrix4): boolean {
  const pose = [new Vector3(), new Quaternion(), new Vector3()] as const;
  matrix.decompose(...pose);
  const tolerance = SHEAR_TOLERANCE * pose[2].length();
  const { elements } = new Matrix4().compose(...pose);
  return !elements.every((value, at) => Math.abs(value - matrix.elements[at]) <= tolerance);
}

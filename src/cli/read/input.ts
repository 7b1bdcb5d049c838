import type { BufferGeometry, Matrix4 } from 'three';
import type { PartRow } from '../../formats/tileset/format';
import type { Material } from './material';

/** Of one file, without its repeats. It is all in memory at once. */
export const MOST_TRIANGLES = 10_000_000;
/** Of meshes, in one file. */
export const MOST_COPIES = 2_000_000;

/** What one file holds, whatever its format. */
export interface Input {
  parts: PartRow[];
  placements: Placement[];
}

/** A mesh where it stands. Repeats share one array of `shapes`. */
export interface Placement {
  shapes: Shape[];
  /** To the file's own space. It is 64-bit, and so holds any big offset. */
  matrix: Matrix4;
  part: number;
}

/** A run of one geometry's triangles, in indices, or in vertices when it has no index. */
export interface Shape {
  geometry: BufferGeometry;
  start: number;
  count: number;
  material: Material;
}

export function wholeShape(geometry: BufferGeometry, material: Material): Shape {
  const count = (geometry.index ?? geometry.getAttribute('position')).count;
  return { geometry, start: 0, count: count - (count % 3), material };
}

export function countShapeTriangles(shapes: readonly Shape[]): number {
  return shapes.reduce((sum, { count }) => sum + count / 3, 0);
}

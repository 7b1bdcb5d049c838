import type { Box } from '../box';

/**
 * A wall is a connected patch of opaque triangles that lies between two parallel planes, such as a facade with its
 * recessed windows. Wherever its outline winds round a pixel, one of its triangles faces the eye there, as the edges
 * between them cancel. So a few edges hide just what thousands of triangles do.
 */
export interface Walls {
  /** `Wall.stride` numbers for each wall, the largest first, in the model's space. */
  readonly table: Float64Array;
  /** The edges of the outlines, as pairs of points. They run counter-clockwise round the front. */
  readonly edges: Float32Array;
}

/** Where each fact lies in a wall's row. `back` and `front` are heights along the normal, and edges count in numbers. */
export const Wall = {
  normal: 0,
  back: 3,
  front: 4,
  area: 5,
  center: 6,
  halfSize: 9,
  firstEdge: 12,
  endEdge: 13,
  stride: 14,
} as const;

/** Walls as they are drawn. */
export interface DrawnWalls extends Walls {
  /** One of `Faces`. */
  readonly faces: number;
  /** Of their whole level. */
  readonly bounds: Readonly<Box>;
}

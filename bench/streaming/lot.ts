import type { Primitive } from '../../src/levels/source-model';

/** Metres along the side of a building's lot. */
export const LOT_SIZE = 32;
export const MOST_HEIGHT = 42;
/** The ground, the roof and four walls. */
export const FACES_PER_LOT = 6;
/** Metres by which the coarsest wave stands out of a wall. Each finer one has half of the last one's. */
const RELIEF = 0.9;
const WAVES = 5;
const HALF_WIDTH = 10;

type Point = [number, number, number];

/** A rectangle with waves on it, which die out towards its edges so that neighbours meet at any level. */
export interface Face {
  corner: Point;
  /** Their cross product points outwards. */
  across: Point;
  along: Point;
  outward: Point;
  relief: number;
  seed: number;
  part: number;
}

function random(seed: number): number {
  return Math.abs(Math.sin(seed * 12.9898 + 1) * 43_758.5453) % 1;
}

export function heightOf(lot: number): number {
  return 12 + Math.floor(random(lot + 0.5) * (MOST_HEIGHT - 14));
}

/** The faces of the lot whose centre is at `x`, `z`. The first is its ground. */
export function listFaces(lot: number, x: number, z: number): Face[] {
  const [half, width, height] = [HALF_WIDTH, 2 * HALF_WIDTH, heightOf(lot)];
  const up: Point = [0, height, 0];
  // prettier-ignore
  const sides: [Point, Point, Point, Point][] = [
    [[x - LOT_SIZE / 2, 0, z + LOT_SIZE / 2], [LOT_SIZE, 0, 0], [0, 0, -LOT_SIZE], [0, 1, 0]],
    [[x - half, height, z + half], [width, 0, 0], [0, 0, -width], [0, 1, 0]],
    [[x - half, 0, z + half], [width, 0, 0], up, [0, 0, 1]],
    [[x + half, 0, z + half], [0, 0, -width], up, [1, 0, 0]],
    [[x + half, 0, z - half], [-width, 0, 0], up, [0, 0, -1]],
    [[x - half, 0, z - half], [0, 0, width], up, [-1, 0, 0]],
  ];
  return sides.map(([corner, across, along, outward], side) => {
    const relief = side === 0 ? RELIEF / 4 : RELIEF;
    return { corner, across, along, outward, relief, seed: lot * FACES_PER_LOT + side, part: lot };
  });
}

/** How far a face stands out at each point of a grid. */
function sampleRelief({ relief, seed }: Face, segments: number): Float32Array {
  const side = segments + 1;
  const heights = new Float32Array(side * side);
  for (let wave = 0; wave < WAVES; wave++) {
    const [byColumn, byRow] = [0, 1].map((axis) => {
      const phase = 2 * Math.PI * random(seed + (2 * wave + axis) / 16);
      const at = (share: number): number => Math.sin(Math.PI * share) ** 0.5 * Math.sin(3 * 2 ** wave * share + phase);
      return Array.from({ length: side }, (_none, step) => (step % segments === 0 ? 0 : at(step / segments)));
    });
    const size = relief / 2 ** wave;
    for (let at = 0; at < heights.length; at++) heights[at] += size * byColumn[at % side] * byRow[(at / side) | 0];
  }
  return heights;
}

/** The farthest that a grid of `segments` lies from the vertices of one of `finest`. */
export function measureError(face: Face, segments: number, finest: number): number {
  const coarse = sampleRelief(face, segments);
  return sampleRelief(face, finest).reduce((most, height, at) => {
    const [u, v] = [at % (finest + 1), Math.floor(at / (finest + 1))].map((step) => (step * segments) / finest);
    const [column, row] = [u, v].map((place) => Math.min(segments - 1, Math.floor(place)));
    const [s, t, first] = [u - column, v - row, row * (segments + 1) + column];
    const [a, b, c, d] = [0, 1, segments + 1, segments + 2].map((offset) => coarse[first + offset]);
    const drawn = s > t ? a + (b - a) * s + (d - b) * t : a + (c - a) * t + (d - c) * s;
    return Math.max(most, Math.abs(drawn - height));
  }, 0);
}

export function meshFaces(faces: Face[], segments: number, hasUvs: boolean): Primitive {
  const side = segments + 1;
  const count = faces.length * side * side;
  const [positions, normals, uvs] = [3, 3, 2].map((size) => new Float32Array(count * size));
  const [parts, indices] = [new Uint32Array(count), new Uint32Array(faces.length * segments * segments * 6)];
  const quad = [0, 1, side + 1, 0, side + 1, side];
  let [vertex, index] = [0, 0];
  for (const face of faces) {
    const { corner, across, along, outward } = face;
    const heights = sampleRelief(face, segments);
    const [perAcross, perAlong] = [across, along].map((edge) => segments / 2 / Math.hypot(...edge) ** 2);
    for (let at = 0; at < side * side; at++, vertex++) {
      const column = at % side;
      const row = (at / side) | 0;
      const slopeU = (heights[column < segments ? at + 1 : at] - heights[column > 0 ? at - 1 : at]) * perAcross;
      const slopeV = (heights[row < segments ? at + side : at] - heights[row > 0 ? at - side : at]) * perAlong;
      let lengthSquared = 0;
      for (let axis = 0, to = vertex * 3; axis < 3; axis++, to++) {
        positions[to] =
          corner[axis] + (across[axis] * column + along[axis] * row) / segments + outward[axis] * heights[at];
        normals[to] = outward[axis] - across[axis] * slopeU - along[axis] * slopeV;
        lengthSquared += normals[to] ** 2;
      }
      for (let to = vertex * 3; to < vertex * 3 + 3; to++) normals[to] /= Math.sqrt(lengthSquared);
      uvs[vertex * 2] = column / segments;
      uvs[vertex * 2 + 1] = row / segments;
      parts[vertex] = face.part;
      if (column === segments || row === segments) continue;
      for (const offset of quad) indices[index++] = vertex + offset;
    }
  }
  const attributes = { position: { array: positions, itemSize: 3 }, normal: { array: normals, itemSize: 3 } };
  return {
    material: 0,
    attributes: { ...attributes, ...(hasUvs && { uv: { array: uvs, itemSize: 2 } }) },
    indices,
    parts,
  };
}

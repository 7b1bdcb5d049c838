import { Matrix3, Vector3, type BufferGeometry, type Matrix4 } from 'three';
import { ATTRIBUTE_NAMES, type Attributes, type Primitive } from './source-model';

/** A run of one geometry's triangles, and where it goes. */
export interface MeshRange {
  geometry: BufferGeometry;
  /** In indices, or in vertices when the geometry has no index. */
  start: number;
  count: number;
  /** From the geometry's space to the model's. */
  matrix: Matrix4;
  /** Ranges that share a material must have the same `attributeLayout`. */
  material: number;
  part: number;
}

/** Small enough to copy, upload or post without a stall. A single larger mesh stays whole. */
const INDICES_PER_PRIMITIVE = 300_000;
const VERTICES_PER_STEP = 2000;

/** A number that is equal for geometries whose attributes can be joined. */
export function attributeLayout(geometry: BufferGeometry): number {
  return ATTRIBUTE_NAMES.reduce((layout, name) => layout * 5 + (geometry.getAttribute(name)?.itemSize ?? 0), 0);
}

/**
 * Joins meshes into a few float primitives in model space, whether they are quantized, interleaved or unindexed.
 * It yields often, so that it can be spread over many short tasks.
 */
export function* mergeMeshes(ranges: readonly MeshRange[]): Generator<void, Primitive[]> {
  const groups: MeshRange[][] = [];
  const open = new Map<number, { ranges: MeshRange[]; indexCount: number }>();
  for (const range of ranges) {
    let group = open.get(range.material);
    if (!group || group.indexCount + range.count > INDICES_PER_PRIMITIVE) {
      open.set(range.material, (group = { ranges: [], indexCount: 0 }));
      groups.push(group.ranges);
    }
    group.ranges.push(range);
    group.indexCount += range.count;
  }
  const primitives: Primitive[] = [];
  for (const group of groups) primitives.push(yield* join(group));
  return primitives;
}

function* join(ranges: MeshRange[]): Generator<void, Primitive> {
  const indices = new Uint32Array(ranges.reduce((sum, range) => sum + range.count, 0));
  const usedVertices: number[][] = [];
  let indexCount = 0;
  let vertexCount = 0;
  for (const range of ranges) {
    const used = yield* renumber(range, indices.subarray(indexCount, (indexCount += range.count)), vertexCount);
    usedVertices.push(used);
    vertexCount += used.length;
    yield;
  }

  const attributes = {} as Attributes;
  for (const name of ATTRIBUTE_NAMES) {
    const sourceSize = ranges[0].geometry.getAttribute(name)?.itemSize;
    const itemSize = name === 'position' ? 3 : sourceSize;
    if (itemSize) attributes[name] = { array: new Float32Array(vertexCount * itemSize), itemSize };
  }
  const parts = new Uint32Array(vertexCount);
  let firstVertex = 0;
  for (const [at, range] of ranges.entries()) {
    const used = usedVertices[at];
    parts.fill(range.part, firstVertex, firstVertex + used.length);
    for (let from = 0; from < used.length; from += VERTICES_PER_STEP) {
      copyVertices(range, used.slice(from, from + VERTICES_PER_STEP), attributes, firstVertex + from);
      yield;
    }
    firstVertex += used.length;
  }
  return { material: ranges[0].material, attributes, indices, parts };
}

/** Numbers the range's vertices in order of use, as many small parts may index one huge shared buffer. */
function* renumber(range: MeshRange, target: Uint32Array, firstVertex: number): Generator<void, number[]> {
  const { geometry, start, count } = range;
  const source = geometry.index?.array;
  let least = source ? Infinity : start;
  let most = source ? 0 : start + count - 1;
  for (let at = start; source && at < start + count; at++) {
    least = Math.min(least, source[at]);
    most = Math.max(most, source[at]);
  }
  if (most >= geometry.getAttribute('position').count) {
    throw new RangeError(`an index points at vertex ${most}, which does not exist. Export the model again`);
  }
  const numbers = new Int32Array(most - least + 1).fill(-1);
  const used: number[] = [];
  const mirrored = range.matrix.determinant() < 0;
  for (let at = 0; at < count; at++) {
    const vertex = source ? source[start + at] : start + at;
    if (numbers[vertex - least] < 0) numbers[vertex - least] = firstVertex + used.push(vertex) - 1;
    target[mirrored ? at + 2 - 2 * (at % 3) : at] = numbers[vertex - least];
    if (at % INDICES_PER_PRIMITIVE === INDICES_PER_PRIMITIVE - 1) yield;
  }
  return used;
}

const vector = new Vector3();
const normalMatrix = new Matrix3();

function copyVertices({ geometry, matrix }: MeshRange, vertices: number[], into: Attributes, first: number): void {
  normalMatrix.getNormalMatrix(matrix);
  const transforms: Record<string, (() => void) | undefined> = {
    position: () => vector.applyMatrix4(matrix),
    normal: () => vector.applyNormalMatrix(normalMatrix),
    tangent: () => vector.transformDirection(matrix),
  };
  for (const [name, { array, itemSize }] of Object.entries(into)) {
    const source = geometry.getAttribute(name);
    const size = Math.min(itemSize, source.itemSize);
    const transform = transforms[name];
    for (let at = 0, to = first * itemSize; at < vertices.length; at++, to += itemSize) {
      const vertex = vertices[at];
      vector.set(source.getX(vertex), source.getY(vertex), size > 2 ? source.getZ(vertex) : 0);
      transform?.();
      // Not `toArray`, which meets so many kinds of array in an app that it is several times slower.
      array[to] = vector.x;
      array[to + 1] = vector.y;
      if (itemSize > 2) array[to + 2] = vector.z;
      if (size > 3) array[to + 3] = source.getW(vertex);
    }
  }
}

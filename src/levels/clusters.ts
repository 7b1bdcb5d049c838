import { boxRadius, emptyBox, growBoxByPoints, type Box } from '../core/box';
import type { Facing } from '../core/facing';
import type { LevelTree } from './level-tree';
import { numberTriangles, pickTriangles } from './pick-triangles';
import { sumTriangles, type Primitive, type SourceMaterial } from './source-model';
import { hasRooms } from './walls/add-walls';
import { MeshoptClusterizer } from 'meshoptimizer/clusterizer';

/** A part of a large primitive that can be culled by itself. */
export interface Cluster extends Primitive {
  bounds: Box;
  facing: Facing;
}

const LEAST_TRIANGLES = 4096;
/** The most triangles in a cluster that is sorted by facing and place, tried in turn, and in one sorted by place alone. */
const FACING_CLUSTER_TRIANGLES = [768, 1536];
const PLACE_CLUSTER_TRIANGLES = 4096;
/** Sorting by facing scatters the triangles of a rough surface, which then share fewer vertices. */
const MOST_VERTEX_GROWTH = 1.2;
/** In a model with rooms all primitives are cut by place, and this small, so that a wall can hide a whole cluster. */
const ROOM_CLUSTER_TRIANGLES = 256;
const MOST_MESHLET_VERTICES = 255;
/** A triangle's normal, then its centre. A cut goes by some of these. */
const FEATURES = 6;
const BY_FACING = [0, 1, 2, 3, 4, 5];
const BY_PLACE = [3, 4, 5];
/** The model's radius counts as this much of a normal's length. */
const PLACE_WEIGHT = 0.75;

/** Cuts the large primitives of a tree into clusters, so that what faces away, is hidden or is out of view is not drawn. */
export function clusterTree(
  tree: LevelTree,
  materials: readonly SourceMaterial[],
  isIndoors = hasRooms(tree),
): LevelTree {
  const levels = tree.levels.map((level) => {
    const isHeavy = sumTriangles(level.primitives) >= LEAST_TRIANGLES;
    const cut = (primitive: Primitive): Primitive[] =>
      clusterPrimitive(primitive, materials[primitive.material], isIndoors && isHeavy);
    return { ...level, primitives: level.primitives.flatMap(cut) };
  });
  return { ...tree, levels, children: tree.children.map((child) => clusterTree(child, materials, isIndoors)) };
}

function clusterPrimitive(primitive: Primitive, { blended, side }: SourceMaterial, isIndoors: boolean): Primitive[] {
  const count = primitive.indices.length / 3;
  if (blended || (count < LEAST_TRIANGLES && !isIndoors)) return [primitive];
  if (isIndoors) return toMeshlets(primitive);
  // Meshlets would be seven times as many as these clusters, and each costs the main thread.
  const features = describeTriangles(primitive);
  const cut = (by: number[], mostTriangles: number): Cluster[] =>
    divide(numberTriangles(primitive), features, by, mostTriangles).map((triangles) =>
      extract(primitive, triangles, features),
    );
  for (const mostTriangles of side === 'front' ? FACING_CLUSTER_TRIANGLES : []) {
    const clusters = cut(BY_FACING, mostTriangles);
    const vertices = clusters.reduce((sum, { parts }) => sum + parts.length, 0);
    if (vertices <= primitive.parts.length * MOST_VERTEX_GROWTH) return clusters;
  }
  return cut(BY_PLACE, PLACE_CLUSTER_TRIANGLES);
}

function toMeshlets(primitive: Primitive): Cluster[] {
  const buffers = MeshoptClusterizer.buildMeshletsSpatial(
    primitive.indices,
    primitive.attributes.position.array,
    3,
    MOST_MESHLET_VERTICES,
    ROOM_CLUSTER_TRIANGLES / 2,
    ROOM_CLUSTER_TRIANGLES,
  );
  const indices = new Uint32Array(primitive.indices.length);
  let count = 0;
  const groups = Array.from({ length: buffers.meshletCount }, (_, at) => {
    const { vertices, triangles } = MeshoptClusterizer.extractMeshlet(buffers, at);
    const first = count / 3;
    for (const corner of triangles) indices[count++] = vertices[corner];
    return Uint32Array.from({ length: triangles.length / 3 }, (_, triangle) => first + triangle);
  });
  const ordered = { ...primitive, indices };
  const features = describeTriangles(ordered);
  return groups.map((triangles) => extract(ordered, triangles, features));
}

function describeTriangles({ attributes, indices }: Primitive): Float32Array {
  const p = attributes.position.array;
  const scale = PLACE_WEIGHT / 3 / boxRadius(growBoxByPoints(emptyBox(), p));
  const features = new Float32Array((indices.length / 3) * FEATURES);
  for (let at = 0, to = 0; at < indices.length; at += 3, to += FEATURES) {
    const a = indices[at] * 3;
    const b = indices[at + 1] * 3;
    const c = indices[at + 2] * 3;
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      features[to + axis] =
        (p[b + u] - p[a + u]) * (p[c + v] - p[a + v]) - (p[b + v] - p[a + v]) * (p[c + u] - p[a + u]);
      features[to + 3 + axis] = (p[a + axis] + p[b + axis] + p[c + axis]) * scale;
    }
    const length = Math.hypot(features[to], features[to + 1], features[to + 2]) || 1;
    for (let axis = 0; axis < 3; axis++) features[to + axis] /= length;
  }
  return features;
}

/** Splits where the features vary most, again and again. The triangles keep their order, and so their cache use. */
function divide(triangles: Uint32Array, features: Float32Array, by: number[], most: number): Uint32Array[] {
  if (triangles.length <= most) return [triangles];
  let widest = { feature: 0, variance: 0, mean: 0 };
  for (const feature of by) {
    let sum = 0;
    let squares = 0;
    for (let at = 0; at < triangles.length; at++) {
      sum += features[triangles[at] * FEATURES + feature];
      squares += features[triangles[at] * FEATURES + feature] ** 2;
    }
    const mean = sum / triangles.length;
    const variance = squares / triangles.length - mean ** 2;
    if (variance > widest.variance) widest = { feature, variance, mean };
  }
  // A little off the mean, where a box has whole sides that rounding would otherwise share out.
  const limit = widest.mean + 0.01 * Math.sqrt(widest.variance);
  const halves = [true, false].map((isLow) =>
    triangles.filter((at) => features[at * FEATURES + widest.feature] < limit === isLow),
  );
  if (halves.some((half) => half.length === 0)) return [triangles];
  return halves.flatMap((half) => divide(half, features, by, most));
}

function extract(source: Primitive, triangles: Uint32Array, features: Float32Array): Cluster {
  const picked = pickTriangles(source, triangles);
  const { attributes, indices } = picked;
  const positions = attributes.position.array;
  const bounds = growBoxByPoints(emptyBox(), positions);
  const facing = { normals: emptyBox(), reach: -Infinity };
  triangles.forEach((triangle, at) => {
    const normal = features.subarray(triangle * FEATURES, triangle * FEATURES + 3);
    growBoxByPoints(facing.normals, normal);
    let behind = 0;
    for (let axis = 0; axis < 3; axis++) {
      behind += normal[axis] * ((bounds[axis] + bounds[axis + 3]) / 2 - positions[indices[at * 3] * 3 + axis]);
    }
    facing.reach = Math.max(facing.reach, behind);
  });
  return { ...picked, bounds, facing };
}

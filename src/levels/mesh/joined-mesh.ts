import { boxCenter, emptyBox, type Box } from '../../core/box';
import type { Primitive } from '../source-model';

/** Triangles of any number of materials in one buffer, so that work on them costs nothing for each material. */
export interface JoinedMesh {
  layout: VertexLayout;
  /** `layout.stride` numbers each: x, y, z, the five tags below, then the other attributes. */
  vertices: Float32Array;
  indices: Uint32Array;
}

export const MATERIAL = 3;
export const PART = 4;
/** The least depth in the tree at which a split runs through the vertex; infinite when none does. */
export const CUT_DEPTH = 5;
/** That of a vertex where the surface goes on in another model: above the root. */
export const LOCKED_DEPTH = -1;
/** How far the surface strayed, in model units, when the vertex was once collapsed; 0 when that is not known. */
export const STRAY = 6;
/** A surface is what one part and material have of a connected piece. This is its rank by area, from 0 for the largest. */
export const SURFACE = 7;

export interface VertexLayout {
  stride: number;
  /** Every attribute that some material has. A missing one reads 0, or 1 for a colour. */
  slots: Map<string, { offset: number; size: number }>;
  /** For each material, the name and item size of the attributes that it came with. */
  attributesByMaterial: Map<number, [name: string, itemSize: number][]>;
}

export function joinPrimitives(primitives: readonly Primitive[]): JoinedMesh {
  const layout = layOut(primitives);
  const { stride, slots } = layout;
  const vertices = new Float32Array(stride * primitives.reduce((sum, { parts }) => sum + parts.length, 0));
  const indices = new Uint32Array(primitives.reduce((sum, primitive) => sum + primitive.indices.length, 0));
  const color = slots.get('color');
  let firstVertex = 0;
  let nextIndex = 0;
  for (const { material, attributes, parts, locked, indices: ownIndices } of primitives) {
    for (let vertex = 0, at = firstVertex * stride; vertex < parts.length; vertex++, at += stride) {
      vertices[at + MATERIAL] = material;
      vertices[at + PART] = parts[vertex];
      vertices[at + CUT_DEPTH] = locked?.[vertex] ? LOCKED_DEPTH : Infinity;
      if (color) for (let item = 0; item < color.size; item++) vertices[at + color.offset + item] = 1;
    }
    for (const [name, { array, itemSize }] of Object.entries(attributes)) {
      let at = firstVertex * stride + slots.get(name)!.offset;
      for (let from = 0; from < parts.length * itemSize; from += itemSize, at += stride) {
        // Adding zero turns -0 into 0, so that equal values have equal bits.
        for (let item = 0; item < itemSize; item++) vertices[at + item] = array[from + item] + 0;
      }
    }
    for (let at = 0; at < ownIndices.length; at++) indices[nextIndex++] = firstVertex + ownIndices[at];
    firstVertex += parts.length;
  }
  return { layout, vertices, indices };
}

/** The meshes must share one layout. */
export function joinMeshes(meshes: readonly JoinedMesh[]): JoinedMesh {
  const { layout } = meshes[0];
  const vertices = new Float32Array(meshes.reduce((sum, mesh) => sum + mesh.vertices.length, 0));
  const indices = new Uint32Array(meshes.reduce((sum, mesh) => sum + mesh.indices.length, 0));
  let firstVertex = 0;
  let nextIndex = 0;
  for (const mesh of meshes) {
    vertices.set(mesh.vertices, firstVertex * layout.stride);
    for (let at = 0; at < mesh.indices.length; at++) indices[nextIndex++] = firstVertex + mesh.indices[at];
    firstVertex += countVertices(mesh);
  }
  return { layout, vertices, indices };
}

/** A mesh of the given triangles, with only the vertices that they use, in order of first use. */
export function extractMesh(mesh: JoinedMesh, triangles: Uint32Array): JoinedMesh {
  const { layout, vertices: from } = mesh;
  const { stride } = layout;
  const renamed = new Int32Array(countVertices(mesh)).fill(-1);
  const indices = new Uint32Array(triangles.length);
  const used = new Uint32Array(Math.min(renamed.length, triangles.length));
  let count = 0;
  for (let at = 0; at < triangles.length; at++) {
    const vertex = triangles[at];
    if (renamed[vertex] < 0) used[(renamed[vertex] = count++)] = vertex;
    indices[at] = renamed[vertex];
  }
  const vertices = new Float32Array(count * stride);
  for (let vertex = 0, to = 0; vertex < count; vertex++) {
    for (let at = used[vertex] * stride, end = at + stride; at < end; at++) vertices[to++] = from[at];
  }
  return { layout, vertices, indices };
}

export function countVertices({ vertices, layout }: JoinedMesh): number {
  return vertices.length / layout.stride;
}

export function countTriangles({ indices }: JoinedMesh): number {
  return indices.length / 3;
}

/** For each triangle, three times its centre. */
export function listCenters({ vertices, indices, layout }: JoinedMesh): Float32Array {
  const centers = new Float32Array(indices.length);
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at] * layout.stride;
    const b = indices[at + 1] * layout.stride;
    const c = indices[at + 2] * layout.stride;
    centers[at] = vertices[a] + vertices[b] + vertices[c];
    centers[at + 1] = vertices[a + 1] + vertices[b + 1] + vertices[c + 1];
    centers[at + 2] = vertices[a + 2] + vertices[b + 2] + vertices[c + 2];
  }
  return centers;
}

/** For each vertex, 1 when a split made above `depth` runs through it. */
export function findCuts(mesh: JoinedMesh, depth: number): Uint8Array {
  const cuts = new Uint8Array(countVertices(mesh));
  for (let vertex = 0; vertex < cuts.length; vertex++)
    if (mesh.vertices[vertex * mesh.layout.stride + CUT_DEPTH] < depth) cuts[vertex] = 1;
  return cuts;
}

/** The numbers of the materials in use. */
export function listMaterials({ vertices, layout }: JoinedMesh): number[] {
  const used = new Set<number>();
  for (let at = MATERIAL; at < vertices.length; at += layout.stride) used.add(vertices[at]);
  return [...used];
}

export function measureBounds({ vertices, layout }: JoinedMesh): Box {
  const box = emptyBox();
  for (let at = 0; at < vertices.length; at += layout.stride) {
    for (let axis = 0; axis < 3; axis++) {
      if (vertices[at + axis] < box[axis]) box[axis] = vertices[at + axis];
      if (vertices[at + axis] > box[axis + 3]) box[axis + 3] = vertices[at + axis];
    }
  }
  return box;
}

/** Of the least sphere round the centre of `box` that holds the mesh. */
export function measureRadius({ vertices, layout }: JoinedMesh, box: Readonly<Box>): number {
  const [x, y, z] = boxCenter(box);
  let squared = 0;
  for (let at = 0; at < vertices.length; at += layout.stride) {
    squared = Math.max(squared, (vertices[at] - x) ** 2 + (vertices[at + 1] - y) ** 2 + (vertices[at + 2] - z) ** 2);
  }
  return Math.sqrt(squared);
}

/** Writes the normal, as long as twice the area, of the triangle whose corners start at `a`, `b` and `c`. */
export function crossEdges(vertices: Float32Array, a: number, b: number, c: number, target: Float64Array): void {
  const abX = vertices[b] - vertices[a];
  const abY = vertices[b + 1] - vertices[a + 1];
  const abZ = vertices[b + 2] - vertices[a + 2];
  const acX = vertices[c] - vertices[a];
  const acY = vertices[c + 1] - vertices[a + 1];
  const acZ = vertices[c + 2] - vertices[a + 2];
  target[0] = abY * acZ - abZ * acY;
  target[1] = abZ * acX - abX * acZ;
  target[2] = abX * acY - abY * acX;
}

function layOut(primitives: readonly Primitive[]): VertexLayout {
  const attributesByMaterial: VertexLayout['attributesByMaterial'] = new Map();
  const sizes = new Map<string, number>();
  for (const { material, attributes } of primitives) {
    const own = Object.entries(attributes).map(([name, { itemSize }]): [string, number] => [name, itemSize]);
    attributesByMaterial.set(material, own);
    for (const [name, itemSize] of own) sizes.set(name, Math.max(itemSize, sizes.get(name) ?? 0));
  }
  const slots = new Map([['position', { offset: 0, size: 3 }]]);
  let stride = SURFACE + 1;
  for (const [name, size] of sizes) {
    if (name === 'position') continue;
    slots.set(name, { offset: stride, size });
    stride += size;
  }
  return { stride, slots, attributesByMaterial };
}

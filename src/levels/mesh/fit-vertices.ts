import { boxCenter, type Box } from '../../core/box';
import { dot } from '../picture/view';
import { measureFaces } from './faces';
import type { JoinedMesh } from './joined-mesh';
import { findNeighbours } from './neighbours';
import type { TriangleTree } from './triangle-tree';
import { findWedges, type Wedges } from './wedges';

/** Where the simplifier would have the vertices that it kept. Both are laid out as the mesh's vertices are. */
export interface Solved {
  positions: Float32Array;
  attributes: Float32Array;
}

/** A region's box, and the radius of its sphere round the box's centre. */
export interface Room {
  bounds: Box;
  radius: number;
}

const COPLANAR_COSINE = 1 - 1e-6;

/** By point: 1 on a seam, a crease or a flat face. A wall must keep its exact plane, or it swallows what hangs on it. */
export function findFixedPoints(tree: TriangleTree, { points, leaders }: Wedges): Uint8Array {
  const { mesh, triangles } = tree;
  const fixed = new Uint8Array(points.length);
  for (let vertex = 0; vertex < points.length; vertex++)
    if (leaders[vertex] !== points[vertex]) fixed[points[vertex]] = 1;
  const neighbours = (tree.neighbours ??= findNeighbours(tree));
  const { normals } = measureFaces(mesh);
  for (let edge = 0; edge < neighbours.length; edge++) {
    if (neighbours[edge] < 0) continue;
    const own = triangles[(edge / 3) | 0] * 3;
    const other = triangles[neighbours[edge]] * 3;
    const cosine =
      normals[own] * normals[other] + normals[own + 1] * normals[other + 1] + normals[own + 2] * normals[other + 2];
    if (cosine > COPLANAR_COSINE) for (let at = own; at < own + 3; at++) fixed[points[mesh.indices[at]]] = 1;
  }
  return fixed;
}

/** True when most of a mesh's vertices are free to move, as on a scan or a terrain. */
export function isSmooth(tree: TriangleTree): boolean {
  const wedges = findWedges(tree.mesh);
  const fixed = findFixedPoints(tree, wedges);
  return 2 * wedges.points.reduce((sum, point) => sum + fixed[point], 0) < fixed.length;
}

/** The mesh with the solved vertices at all but its fixed points. A curved surface then needs half the triangles. */
export function fitVertices(
  mesh: JoinedMesh,
  { points, nextAlike }: Wedges,
  fixed: Uint8Array,
  solved: Solved,
): JoinedMesh {
  const { stride, slots } = mesh.layout;
  const vertices = mesh.vertices.slice();
  for (const [name, { offset, size }] of slots) {
    const from = name === 'position' ? solved.positions : solved.attributes;
    const isDirection = name === 'normal' || name === 'tangent';
    const value = new Float64Array(size);
    for (let vertex = 0; vertex < points.length; vertex++) {
      // Facets keep their own normals.
      if (fixed[points[vertex]] || (isDirection && nextAlike[vertex] !== vertex)) continue;
      for (let item = 0; item < size; item++) value[item] = from[points[vertex] * stride + offset + item];
      const length = name === 'normal' ? Math.sqrt(dot(value, value)) || 1 : 1;
      for (let item = 0; item < size; item++)
        vertices[vertex * stride + offset + item] = name === 'color' ? Math.max(0, value[item]) : value[item] / length;
    }
  }
  return { ...mesh, vertices };
}

/** Brings vertices that have moved back within a region. */
export function confine({ vertices, layout }: JoinedMesh, { bounds: box, radius }: Room): void {
  const center = boxCenter(box);
  const offset = new Float64Array(3);
  for (let at = 0; at < vertices.length; at += layout.stride) {
    for (let axis = 0; axis < 3; axis++) {
      vertices[at + axis] = Math.max(box[axis], Math.min(box[axis + 3], vertices[at + axis]));
      offset[axis] = vertices[at + axis] - center[axis];
    }
    const excess = Math.sqrt(dot(offset, offset)) / radius;
    if (excess > 1 + 1e-9)
      for (let axis = 0; axis < 3; axis++) vertices[at + axis] = center[axis] + offset[axis] / excess;
  }
}

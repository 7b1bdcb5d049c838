import { measureFaces, nextCorner, type Faces } from '../mesh/faces';
import { joinPrimitives } from '../mesh/joined-mesh';
import { findPoints } from '../mesh/weld';
import type { Primitive } from '../source-model';

/** Keeps the work linear at the hub of a fan. */
const MOST_EDGES_TRIED = 16;

/** Triangles joined wherever they share a position. An edge has the number of the corner that it starts at. */
export class Surface {
  readonly faces: Faces;
  /** For each edge, the one that runs back along it, and of which it is the twin; -1 where there is none. */
  readonly twins: Int32Array;
  readonly vertices: Float32Array;
  /** For each corner, where its position starts in `vertices`. Equal positions have equal numbers. */
  readonly points: Uint32Array;

  constructor(primitives: readonly Primitive[]) {
    const mesh = joinPrimitives(
      primitives.map((primitive) => ({ ...primitive, attributes: { position: primitive.attributes.position } })),
    );
    const firstEqual = findPoints(mesh);
    const indices = mesh.indices.map((vertex) => firstEqual[vertex]);
    this.faces = measureFaces(mesh);
    this.twins = pairEdges(indices, firstEqual.length);
    this.vertices = mesh.vertices;
    this.points = indices.map((vertex) => vertex * mesh.layout.stride);
  }

  /** -1 at a border. */
  triangleAcross(edge: number): number {
    return Math.floor(this.twins[edge] / 3);
  }

  lengthOf(edge: number): number {
    const { vertices, points } = this;
    const [from, to] = [points[edge], points[nextCorner(edge)]];
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) squared += (vertices[to + axis] - vertices[from + axis]) ** 2;
    return Math.sqrt(squared);
  }
}

function pairEdges(indices: Uint32Array, vertexCount: number): Int32Array {
  const twins = new Int32Array(indices.length).fill(-1);
  // Each vertex has a list of the edges from it.
  const latest = new Int32Array(vertexCount).fill(-1);
  const earlier = new Int32Array(indices.length);
  for (let edge = 0; edge < indices.length; edge++) {
    const start = indices[edge];
    let other = latest[indices[nextCorner(edge)]];
    for (let tried = 0; other >= 0 && (twins[other] >= 0 || indices[nextCorner(other)] !== start); tried++)
      other = tried < MOST_EDGES_TRIED ? earlier[other] : -1;
    if (other >= 0) twins[(twins[edge] = other)] = edge;
    else [earlier[edge], latest[start]] = [latest[start], edge];
  }
  return twins;
}

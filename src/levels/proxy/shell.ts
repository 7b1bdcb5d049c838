import { extractMesh, joinPrimitives, type JoinedMesh } from '../mesh/joined-mesh';
import { findPoints } from '../mesh/weld';

/** A mesh of nothing but positions, each held once, so that it has no seams to stop the simplifier. */
export type Shell = JoinedMesh;

/** `positions` are x, y, z triples. Triangles that welding leaves with two corners are dropped. */
export function createShell(positions: Float32Array, indices: ArrayLike<number>): Shell {
  const attributes = { position: { array: positions, itemSize: 3 } };
  const parts = new Uint32Array(positions.length / 3);
  const mesh = joinPrimitives([{ material: 0, attributes, indices: new Uint32Array(), parts }]);
  const points = findPoints(mesh);
  const welded = new Uint32Array(indices.length);
  let count = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = (welded[count] = points[indices[at]]);
    const b = (welded[count + 1] = points[indices[at + 1]]);
    const c = (welded[count + 2] = points[indices[at + 2]]);
    if (a !== b && b !== c && c !== a) count += 3;
  }
  return extractMesh(mesh, welded.subarray(0, count));
}

export function toShell(mesh: JoinedMesh): Shell {
  return createShell(listPositions(mesh), mesh.indices);
}

/** A copy, as x, y, z triples. */
export function listPositions({ vertices, layout }: JoinedMesh): Float32Array {
  const positions = new Float32Array((vertices.length / layout.stride) * 3);
  for (let from = 0, to = 0; to < positions.length; from += layout.stride) {
    for (let axis = 0; axis < 3; axis++) positions[to++] = vertices[from + axis];
  }
  return positions;
}

import { countVertices, extractMesh, type JoinedMesh } from './joined-mesh';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';

/** Merges vertices that agree in everything, part and material included. The mesh draws exactly as before. */
export function weld(mesh: JoinedMesh): JoinedMesh {
  const firstEqual = findFirstEqual(mesh);
  const indices = new Uint32Array(mesh.indices.length);
  for (let at = 0; at < indices.length; at++) indices[at] = firstEqual[mesh.indices[at]];
  return extractMesh(mesh, indices);
}

/** For each vertex, the first one at the same position. */
export function findPoints({ vertices, layout }: JoinedMesh): Uint32Array {
  return MeshoptSimplifier.generatePositionRemap(vertices, layout.stride);
}

function findFirstEqual(mesh: JoinedMesh): Uint32Array {
  const { stride } = mesh.layout;
  const bits = new Int32Array(mesh.vertices.buffer, mesh.vertices.byteOffset, mesh.vertices.length);
  const firstEqual = new Uint32Array(countVertices(mesh));
  const table = new Int32Array(1 << Math.ceil(Math.log2(firstEqual.length * 1.5 + 2))).fill(-1);
  const mask = table.length - 1;
  for (let vertex = 0, at = 0; vertex < firstEqual.length; vertex++, at += stride) {
    let hash = 0;
    for (let item = 0; item < stride; item++) {
      hash = Math.imul(hash ^ bits[at + item] ^ (bits[at + item] >>> 17), 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      if (table[slot] < 0) table[slot] = vertex;
      const other = table[slot] * stride;
      let item = 0;
      while (item < stride && bits[at + item] === bits[other + item]) item++;
      if (item < stride) continue;
      firstEqual[vertex] = table[slot];
      break;
    }
  }
  return firstEqual;
}

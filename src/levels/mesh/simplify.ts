import { MeshoptSimplifier, type SimplifierFlags } from 'meshoptimizer/simplifier';
import { CUT_DEPTH, extractMesh, type JoinedMesh, type VertexLayout } from './joined-mesh';
import { findWedges, fitNormals, type Wedges } from './wedges';

export interface SimplifyOptions {
  targetTriangles: number;
  /** Model units, by the simplifier's own estimate. */
  errorLimit: number;
  /** The region's depth in the tree. Vertices on a split made above it stay where they are. */
  depth: number;
}

const FLAGS: SimplifierFlags[] = ['Permissive', 'PreserveFolds', 'ErrorAbsolute', 'ErrorClamped'];
const LOCK = 1;
const PROTECT_SEAM = 2;
const MOST_WEIGHTS = 32;
const WEIGHTS: Record<string, number> = { normal: 0.5, color: 2, uv: 5, uv1: 5 };

/**
 * Collapses edges, keeping seams, creases and locked borders. All materials and parts go through in one call, which
 * moves both sides of a seam together and so opens no crack. The error is the simplifier's estimate, and no bound.
 */
export function simplify(mesh: JoinedMesh, options: SimplifyOptions): { mesh: JoinedMesh; error: number } {
  const { vertices, layout } = mesh;
  const wedges = findWedges(mesh);
  const locks = lockVertices(mesh, wedges, options.depth);
  const smooth = new Uint32Array(mesh.indices.length);
  for (let at = 0; at < smooth.length; at++) smooth[at] = wedges.leaders[mesh.indices[at]];

  const collapse = (flags: SimplifierFlags[]): [Uint32Array, number] =>
    MeshoptSimplifier.simplifyWithAttributes(
      smooth,
      vertices,
      layout.stride,
      vertices,
      layout.stride,
      listWeights(layout),
      locks,
      options.targetTriangles * 3,
      options.errorLimit,
      // Without `Sparse`, the wedges that a leader stands in for would still count as seams.
      ['Sparse', ...flags],
    );
  let [indices, error] = collapse([...FLAGS, 'Prune']);
  // Pruning ignores locks, and would leave a hole beside the neighbouring region.
  if (losesLockedPoint(indices, locks, wedges)) [indices, error] = collapse(FLAGS);
  fitNormals(mesh, wedges, indices);
  return { mesh: extractMesh(mesh, indices), error };
}

function lockVertices({ vertices, layout }: JoinedMesh, { points, seams }: Wedges, depth: number): Uint8Array {
  const locks = new Uint8Array(points.length);
  for (let vertex = 0; vertex < locks.length; vertex++) {
    if (vertices[vertex * layout.stride + CUT_DEPTH] < depth) locks[vertex] = LOCK;
    if (seams[points[vertex]]) locks[vertex] |= PROTECT_SEAM;
  }
  return locks;
}

function losesLockedPoint(indices: Uint32Array, locks: Uint8Array, { points }: Wedges): boolean {
  const kept = new Uint8Array(points.length);
  for (let at = 0; at < indices.length; at++) kept[points[indices[at]]] = 1;
  for (let vertex = 0; vertex < locks.length; vertex++) if (locks[vertex] & LOCK && !kept[points[vertex]]) return true;
  return false;
}

function listWeights({ stride, slots }: VertexLayout): number[] {
  const weights = new Array<number>(Math.min(stride, MOST_WEIGHTS)).fill(0);
  for (const [name, { offset, size }] of slots) weights.fill(WEIGHTS[name] ?? 0, offset, offset + size);
  return weights;
}

import { MeshoptSimplifier, type SimplifierFlags } from 'meshoptimizer/simplifier';
import { fitVertices } from './fit-vertices';
import { CUT_DEPTH, extractMesh, STRAY, type JoinedMesh, type VertexLayout } from './joined-mesh';
import { findPieces } from './pieces';
import { fitNormals, type Wedges } from './wedges';

export interface SimplifyOptions {
  targetTriangles: number;
  /** Model units, by the simplifier's own estimate. */
  errorLimit: number;
  /** The region's depth in the tree. Vertices on a split made above it stay where they are. */
  depth: number;
  /** Model units. Vertices known to make the surface stray farther stay too. */
  strayLimit: number;
  /** From `findFixedPoints`. The other vertices move to where they fit best; without it, none does. */
  fixedPoints?: Uint8Array;
}

// Without `Sparse`, the wedges that a leader stands in for would still count as seams.
const FLAGS: SimplifierFlags[] = ['Sparse', 'Permissive', 'PreserveFolds', 'Prune', 'ErrorAbsolute', 'ErrorClamped'];
const LOCK = 1;
const PROTECT_SEAM = 2;
const MOST_WEIGHTS = 32;
/** Heavier weights trade distance for the picture. At these, each limits about half of the levels of a scan. */
const WEIGHTS: Record<string, number> = { normal: 0.2, color: 1, uv: 0.5, uv1: 0.5, motion: 1 };

/**
 * Collapses edges, keeping seams, creases and locked borders. All materials and parts go through in one call, which
 * moves both sides of a seam together and so opens no crack. The error is the simplifier's estimate, and no bound.
 */
export function simplify(
  mesh: JoinedMesh,
  wedges: Wedges,
  options: SimplifyOptions,
): { mesh: JoinedMesh; error: number } {
  const { vertices, layout } = mesh;
  const locks = lockVertices(mesh, wedges, options);
  const smooth = new Uint32Array(mesh.indices.length);
  for (let at = 0; at < smooth.length; at++) smooth[at] = wedges.leaders[mesh.indices[at]];

  const rules = [listWeights(layout), locks, options.targetTriangles * 3, options.errorLimit, FLAGS] as const;
  const finish = (fitted: JoinedMesh, collapsed: Uint32Array, error: number): { mesh: JoinedMesh; error: number } => {
    const indices = restoreLockedPieces(mesh, wedges, locks, collapsed);
    fitNormals(fitted, wedges, indices);
    return { mesh: extractMesh(fitted, indices), error };
  };
  const { stride } = layout;
  if (!options.fixedPoints)
    return finish(
      mesh,
      ...MeshoptSimplifier.simplifyWithAttributes(smooth, vertices, stride, vertices, stride, ...rules),
    );

  const [positions, attributes] = [vertices.slice(), vertices.slice()];
  const [count, error] = MeshoptSimplifier.simplifyWithUpdate(smooth, positions, stride, attributes, stride, ...rules);
  const fixed = options.fixedPoints.map((isFixed, point) => isFixed | (locks[point] & LOCK));
  return finish(fitVertices(mesh, wedges, fixed, { positions, attributes }), smooth.subarray(0, count), error);
}

function lockVertices(
  { vertices, layout }: JoinedMesh,
  { points, seams }: Wedges,
  { depth, strayLimit }: SimplifyOptions,
): Uint8Array {
  const locks = new Uint8Array(points.length);
  for (let vertex = 0, at = 0; vertex < locks.length; vertex++, at += layout.stride) {
    if (vertices[at + CUT_DEPTH] < depth || vertices[at + STRAY] > strayLimit) locks[points[vertex]] |= LOCK;
    if (seams[vertex]) locks[vertex] |= PROTECT_SEAM;
  }
  for (let vertex = 0; vertex < locks.length; vertex++) locks[vertex] = locks[points[vertex]];
  return locks;
}

/** Pruning ignores locks, and would leave a hole beside the neighbouring region. */
function restoreLockedPieces(
  mesh: JoinedMesh,
  { points }: Wedges,
  locks: Uint8Array,
  collapsed: Uint32Array,
): Uint32Array {
  const kept = new Uint8Array(points.length);
  for (let at = 0; at < collapsed.length; at++) kept[points[collapsed[at]]] = 1;
  const lost: number[] = [];
  for (let vertex = 0; vertex < locks.length; vertex++)
    if (locks[vertex] & LOCK && !kept[points[vertex]]) lost.push(vertex);
  if (lost.length === 0) return collapsed;

  const pieces = findPieces(mesh, points);
  const isRestored = new Uint8Array(points.length);
  for (const vertex of lost) isRestored[pieces[vertex]] = 1;
  for (let at = 0; at < collapsed.length; at += 3) isRestored[pieces[collapsed[at]]] = 0;
  const indices = new Uint32Array(mesh.indices.length);
  indices.set(collapsed);
  let count = collapsed.length;
  for (let at = 0; at < indices.length; at++)
    if (isRestored[pieces[mesh.indices[at]]]) indices[count++] = mesh.indices[at];
  return indices.subarray(0, count);
}

function listWeights({ stride, slots }: VertexLayout): number[] {
  const weights = new Array<number>(Math.min(stride, MOST_WEIGHTS)).fill(0);
  for (const [name, { offset, size }] of slots) weights.fill(WEIGHTS[name] ?? 0, offset, offset + size);
  return weights;
}

import type { JoinedMesh } from './joined-mesh';

/** For each vertex, one vertex that stands for its whole connected piece. `points` is from `findPoints`. */
export function findPieces({ indices }: Pick<JoinedMesh, 'indices'>, points: Uint32Array): Uint32Array {
  const parents = points.slice();
  const findRoot = (start: number): number => {
    let vertex = start;
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (let at = 0; at < indices.length; at += 3) {
    const a = findRoot(indices[at]);
    const b = findRoot(indices[at + 1]);
    const c = findRoot(indices[at + 2]);
    parents[a] = parents[b] = parents[c] = Math.min(a, b, c);
  }
  for (let vertex = 0; vertex < parents.length; vertex++) parents[vertex] = findRoot(vertex);
  return parents;
}

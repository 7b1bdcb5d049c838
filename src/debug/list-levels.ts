import type { LODGroup } from '../world/handle/lod-group';
import { handleOf } from './handle-of';

export interface LODLevelInfo {
  /** `'source'`, `'mesh'`, `'proxy'`, `'impostor'` or `'authored'`; `'regions'` for a model that is split in space. */
  kind: string;
  triangles: number;
  /** In model units. Null for levels that go by `distances` or `coverage`. */
  error: number | null;
}

/** A `<ScreenLOD>`'s levels as they are now, numbered as `forceLevel` has them. Of a model in pieces, the largest's. */
export function listLevels(group: LODGroup): LODLevelInfo[] {
  const [largest] = (handleOf(group)?.content?.listCopies() ?? [])
    .flatMap(({ crowds }) => crowds[0]?.hierarchy ?? [])
    .sort((a, b) => b.root.sourceTriangles - a.root.sourceTriangles);
  if (!largest) return [];
  const { root, metric } = largest;
  return root.levels.map(({ kind, triangles }, level) => ({
    kind,
    triangles: kind === 'regions' ? root.sourceTriangles : triangles,
    error: metric === 'error' ? root.thresholds[level] : null,
  }));
}

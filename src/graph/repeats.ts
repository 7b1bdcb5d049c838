import { Hasher } from '../core/hasher';
import { isWorthSharing } from '../core/repeat-rule';
import type { NodeWatch } from './watch/node-watch';

/** A plain thing is shared when its other copies would add this many triangles. */
const PLENTY_SAVED_TRIANGLES = 1_000_000;

/** The highest nodes that hold the same meshes in the same poses as others do. */
export function findRepeats(root: NodeWatch, meshes: ReadonlySet<NodeWatch>): Set<NodeWatch> {
  if (meshes.size < 2) return new Set();
  const contents = new Map<NodeWatch, { key: number; triangles: number }>();
  const counts = new Map<number, number>();
  for (const node of root.list().reverse()) {
    const hasher = new Hasher();
    let triangles = 0;
    if (meshes.has(node)) {
      triangles = node.mesh!.triangles;
      hasher.add(node.mesh!.geometryKey!).add(triangles);
    }
    for (const child of node.children) {
      const content = contents.get(child);
      if (!content) continue;
      triangles += content.triangles;
      hasher.add(content.key).addAll(child.object.matrix.elements);
    }
    if (triangles === 0) continue;
    contents.set(node, { key: hasher.digest(), triangles });
    counts.set(hasher.digest(), (counts.get(hasher.digest()) ?? 0) + 1);
  }

  const repeats = new Set<NodeWatch>();
  const visit = (node: NodeWatch): void => {
    const { key = 0, triangles = 0 } = contents.get(node) ?? {};
    if (isWorthSharing(triangles, counts.get(key) ?? 1, PLENTY_SAVED_TRIANGLES)) repeats.add(node);
    else if (triangles > 0) node.children.forEach(visit);
  };
  visit(root);
  return repeats;
}

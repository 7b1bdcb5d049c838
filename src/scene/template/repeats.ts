import { Hasher } from '../../core/hasher';
import type { NodeWatch } from '../watch/node-watch';

/** A repeated thing is shared, not merged, when it is this detailed and its other copies would add this many triangles... */
const LEAST_REPEAT_TRIANGLES = 500;
const LEAST_SAVED_TRIANGLES = 20_000;
/** ...or when they would add this many, however plain it is. */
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
    const saved = triangles * ((counts.get(key) ?? 1) - 1);
    if (saved >= (triangles >= LEAST_REPEAT_TRIANGLES ? LEAST_SAVED_TRIANGLES : PLENTY_SAVED_TRIANGLES))
      repeats.add(node);
    else if (triangles > 0) node.children.forEach(visit);
  };
  visit(root);
  return repeats;
}

import type { Primitive } from './source-model';

/** The primitive with only the triangles of some parts. Its vertices are shared, not copied. */
export function filterParts(primitive: Primitive, keeps: (part: number) => boolean): Primitive {
  const { indices, parts } = primitive;
  const kept = new Uint32Array(indices.length);
  let count = 0;
  let part = -1;
  let isKept = false;
  for (let at = 0; at < indices.length; at += 3) {
    if (parts[indices[at]] !== part) isKept = keeps((part = parts[indices[at]]));
    if (!isKept) continue;
    kept[count++] = indices[at];
    kept[count++] = indices[at + 1];
    kept[count++] = indices[at + 2];
  }
  return count === indices.length ? primitive : { ...primitive, indices: kept.slice(0, count) };
}

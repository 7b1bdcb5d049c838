import { BufferGeometry, Uint32BufferAttribute } from 'three';

/**
 * Line segments as triangles whose last corner repeats the second, so that they are merged, cut and culled as meshes are.
 * `start` and `count` are in the lines' own indices.
 */
export function toThinTriangles(
  { attributes, index }: BufferGeometry,
  start: number,
  count: number,
): { geometry: BufferGeometry; start: number; count: number } {
  const corners = new Uint32BufferAttribute(1.5 * count, 1);
  for (let at = 0; at < corners.count; at++) {
    const end = start + 2 * Math.floor(at / 3) + Math.min(at % 3, 1);
    corners.array[at] = index ? index.getX(end) : end;
  }
  return {
    geometry: Object.assign(new BufferGeometry(), { attributes, index: corners }),
    start: 0,
    count: corners.count,
  };
}

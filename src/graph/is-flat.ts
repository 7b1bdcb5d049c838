import { Vector3, type BufferGeometry } from 'three';

/** How far a vertex may lie off the plane, as a share of its distance from the origin and from the first vertex. */
const TOLERANCE = 1e-6;

const [first, along, offset, normal] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];

/** True when all its vertices lie in one plane. For most geometries the first few tell. */
export function isFlat({ attributes: { position } }: BufferGeometry): boolean {
  if (!position.array) return false;
  first.fromBufferAttribute(position, 0);
  along.setScalar(0);
  let area = 0;
  for (let at = 1; at < position.count; at++) {
    offset.fromBufferAttribute(position, at).sub(first);
    const slack = TOLERANCE * (first.length() + offset.length());
    if (area > 0 && Math.abs(offset.dot(normal)) > slack * Math.max(1, offset.lengthSq() / area)) return false;
    if (along.lengthSq() === 0) along.copy(offset);
    // The widest triangle so far gives the truest normal.
    const ownArea = offset.cross(along).length();
    if (ownArea > area && ownArea > slack * along.length()) normal.copy(offset).divideScalar((area = ownArea));
  }
  return true;
}

import { Vector3, type Matrix4, type Object3D } from 'three';

const ORIGIN = new Vector3();

/** Copies a matrix over `known`, and tells whether they differed. NaN equals NaN here. */
export function followMatrix(known: number[], { elements }: Matrix4): boolean {
  let changed = false;
  for (let at = 0; at < 16; at++) {
    if (Object.is(known[at], elements[at])) continue;
    known[at] = elements[at];
    changed = true;
  }
  return changed;
}

export function unknownPose(): number[] {
  return new Array<number>(16).fill(Infinity);
}

/** Tells whether an object's local transform differs from `known`, and if so brings both it and `matrix` up to date. */
export function followPose(known: number[], object: Object3D): boolean {
  if (!object.matrixAutoUpdate) return followMatrix(known, object.matrix);
  const { position, quaternion, scale } = object;
  const pivot = object.pivot ?? ORIGIN;
  const isSame =
    known[0] === position.x &&
    known[1] === position.y &&
    known[2] === position.z &&
    known[3] === quaternion.x &&
    known[4] === quaternion.y &&
    known[5] === quaternion.z &&
    known[6] === quaternion.w &&
    known[7] === scale.x &&
    known[8] === scale.y &&
    known[9] === scale.z &&
    known[10] === pivot.x &&
    known[11] === pivot.y &&
    known[12] === pivot.z;
  if (isSame) return false;
  position.toArray(known, 0);
  quaternion.toArray(known, 3);
  scale.toArray(known, 7);
  pivot.toArray(known, 10);
  object.updateMatrix();
  return true;
}

import { Euler, type ColorRepresentation, type Matrix4, type Quaternion, type Vector3 } from 'three';

type Triple = readonly [x: number, y: number, z: number];

export interface LODInstance {
  /** Names it in events and in `setInstance`. Without one, its index does. */
  id?: string | number;
  position: Triple | Vector3;
  /** Euler angles in radians, or a quaternion. */
  rotation?: Triple | Euler | Quaternion;
  scale?: number | Triple | Vector3;
  /** Replaces the base colour. */
  color?: ColorRepresentation;
}

/** What `setInstance` takes. A `color` of null gives the model's own colours back. */
export interface LODInstanceChange extends Partial<Omit<LODInstance, 'id' | 'color'>> {
  color?: ColorRepresentation | null;
}

/** Matrices, 16 numbers for each copy, or records. */
export type LODInstances = readonly Matrix4[] | Float32Array | Float64Array | readonly LODInstance[];

const euler = new Euler();

/** Throws when it is no list of instances. */
export function countInstances(source: LODInstances): number {
  if (ArrayBuffer.isView(source)) {
    if (source.length % 16 !== 0) throw badInstances(`has ${source.length} numbers, which is not 16 for each copy`);
    return source.length / 16;
  }
  if (!Array.isArray(source)) throw badInstances('is not an array');
  const wrong = (source as (Partial<LODInstance & Matrix4> | null)[]).findIndex(
    (item) => !(item?.isMatrix4 || item?.position instanceof Object),
  );
  if (wrong >= 0) throw badInstances(`has no position at index ${wrong}`);
  return source.length;
}

function badInstances(fault: string): TypeError {
  return new TypeError(
    `r3f-lod: instances ${fault}. Pass Matrix4s, a typed array of matrices, or records like { position: [x, y, z] }.`,
  );
}

export function readVector(value: number | Triple | Vector3, target: Vector3): Vector3 {
  return typeof value === 'number'
    ? target.setScalar(value)
    : 'x' in value
      ? target.copy(value)
      : target.fromArray(value);
}

export function readTurn(value: LODInstance['rotation'], target: Quaternion): Quaternion {
  if (!value) return target.identity();
  if ('isQuaternion' in value) return target.copy(value);
  return target.setFromEuler('isEuler' in value ? value : euler.set(value[0], value[1], value[2]));
}

import { Color, Euler, Matrix4, Quaternion, Vector3, type ColorRepresentation } from 'three';
import { Hasher } from '../../core/hasher';
import { parseColor } from './style';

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

/** What has been set through the ref, over the user's array, which stays untouched. */
interface Override {
  readonly id: string | number;
  /** Stands for the matrix and the colour that the user's array gave. */
  readonly givenKey: number;
  readonly matrix: Matrix4;
  /** Kept apart from the matrix, so that a scale of 0 does not lose it. */
  turn: Quaternion | null;
  size: Vector3 | null;
  color: Color | null;
}

const position = new Vector3();
const quaternion = new Quaternion();
const scale = new Vector3();
const euler = new Euler();
const givenMatrix = new Matrix4();
const givenColor = new Color();
const hasher = new Hasher();

/** The copies of one component's model, whichever way they were written. */
export class Instances {
  readonly count: number;
  /** The indices that `change` has touched, for the owner to take. */
  readonly changed: number[] = [];
  private readonly overrides: (Override | undefined)[] = [];
  private indices: Map<string | number, number> | null = null;

  constructor(readonly source: LODInstances) {
    if (ArrayBuffer.isView(source)) {
      if (source.length % 16 !== 0) throw badInstances(`has ${source.length} numbers, which is not 16 for each copy`);
      this.count = source.length / 16;
    } else {
      if (!Array.isArray(source)) throw badInstances('is not an array');
      const wrong = (source as (Partial<LODInstance & Matrix4> | null)[]).findIndex(
        (item) => !(item?.isMatrix4 || item?.position instanceof Object),
      );
      if (wrong >= 0) throw badInstances(`has no position at index ${wrong}`);
      this.count = source.length;
    }
  }

  /** The user's own matrix or record; undefined for a typed array. */
  itemAt(index: number): Matrix4 | LODInstance | undefined {
    return ArrayBuffer.isView(this.source) ? undefined : this.source[index];
  }

  idAt(index: number): string | number {
    return (this.itemAt(index) as LODInstance | undefined)?.id ?? index;
  }

  /** -1 for an unknown id. */
  find(id: string | number): number {
    if (typeof id === 'number' && Number.isInteger(id) && id >= 0 && id < this.count && this.idAt(id) === id) return id;
    if (!ArrayBuffer.isView(this.source))
      this.indices ??= new Map(this.source.map((_item, index) => [this.idAt(index), index]));
    return this.indices?.get(id) ?? -1;
  }

  getMatrix(index: number, target: Matrix4): Matrix4 {
    const override = this.overrides[index];
    if (override) return target.copy(override.matrix);
    const item = this.itemAt(index);
    if (!item) return target.fromArray(this.source as Float32Array, index * 16);
    if ('isMatrix4' in item) return target.copy(item);
    return target.compose(
      readVector(item.position, position),
      readTurn(item.rotation, quaternion),
      readVector(item.scale ?? 1, scale),
    );
  }

  /** Null for a copy that keeps the model's colours. */
  getColor(index: number, target: Color): Color | null {
    const override = this.overrides[index];
    const color = override ? override.color : (this.itemAt(index) as LODInstance | undefined)?.color;
    return color === undefined || color === null ? null : parseColor(color, target);
  }

  change(id: string | number, change: LODInstanceChange): void {
    const index = this.find(id);
    if (index < 0) throw new RangeError(`r3f-lod: setInstance found no instance with the id ${JSON.stringify(id)}.`);
    const override = this.overrides[index] ?? this.startOverride(index);
    const { matrix } = override;
    if (change.rotation !== undefined || change.scale !== undefined) {
      if (!override.turn)
        matrix.decompose(position, (override.turn = new Quaternion()), (override.size = new Vector3()));
      if (change.rotation !== undefined) readTurn(change.rotation, override.turn);
      if (change.scale !== undefined) readVector(change.scale, override.size!);
      matrix.compose(position.setFromMatrixPosition(matrix), override.turn, override.size!);
    }
    if (change.position) matrix.setPosition(readVector(change.position, position));
    if (change.color !== undefined)
      override.color = change.color === null ? null : parseColor(change.color, override.color ?? new Color());
    this.changed.push(index);
  }

  /** True when it is the list that this was made from, and has neither grown nor shrunk since. */
  isMadeFrom(source: LODInstances | undefined): boolean {
    return source === this.source && (ArrayBuffer.isView(source) || source.length === this.count);
  }

  /** Keeps what was set through the ref, for each copy that this list gives just as the last one did. */
  inherit(last: Instances | null): this {
    for (const override of last?.overrides ?? []) {
      const index = override ? this.find(override.id) : -1;
      if (index >= 0 && this.hashGiven(index) === override!.givenKey) this.setOverride(index, override!);
    }
    return this;
  }

  private startOverride(index: number): Override {
    const override = {
      id: this.idAt(index),
      givenKey: this.hashGiven(index),
      matrix: this.getMatrix(index, new Matrix4()),
      turn: null,
      size: null,
      color: this.getColor(index, new Color()),
    };
    return this.setOverride(index, override);
  }

  /** For a copy that has no override yet. */
  private hashGiven(index: number): number {
    return hasher
      .reset()
      .addAll(this.getMatrix(index, givenMatrix).elements)
      .add(this.getColor(index, givenColor)?.getHex() ?? -1)
      .digest();
  }

  private setOverride(index: number, override: Override): Override {
    // Filled in order, or the array would become a slow dictionary.
    while (this.overrides.length <= index) this.overrides.push(undefined);
    return (this.overrides[index] = override);
  }
}

function badInstances(fault: string): TypeError {
  return new TypeError(
    `r3f-lod: instances ${fault}. Pass Matrix4s, a typed array of matrices, or records like { position: [x, y, z] }.`,
  );
}

function readVector(value: number | Triple | Vector3, target: Vector3): Vector3 {
  return typeof value === 'number'
    ? target.setScalar(value)
    : 'x' in value
      ? target.copy(value)
      : target.fromArray(value);
}

function readTurn(value: LODInstance['rotation'], target: Quaternion): Quaternion {
  if (!value) return target.identity();
  if ('isQuaternion' in value) return target.copy(value);
  return target.setFromEuler('isEuler' in value ? value : euler.set(value[0], value[1], value[2]));
}

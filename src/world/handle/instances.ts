import { Box3, Color, Matrix4, Quaternion, Vector3 } from 'three';
import { Hasher } from '../../core/hasher';
import {
  countInstances,
  readTurn,
  readVector,
  type LODInstance,
  type LODInstanceChange,
  type LODInstances,
} from './instance-input';
import { parseColor } from '../../style/style';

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
const givenMatrix = new Matrix4();
const givenColor = new Color();
const hasher = new Hasher();

/** The copies of one component's model, whichever way they were written. */
export class Instances {
  readonly count: number;
  /** The indices that `change` has touched, for the handle to take. */
  readonly changed: number[] = [];
  private readonly overrides: (Override | undefined)[] = [];
  private indices: Map<string | number, number> | null = null;

  constructor(readonly source: LODInstances) {
    this.count = countInstances(source);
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

  /** The bounds of all copies of a model that has these. */
  measure(model: Box3): Box3 {
    const [all, one] = [new Box3(), new Box3()];
    for (let at = 0; at < this.count; at++) all.union(one.copy(model).applyMatrix4(this.getMatrix(at, givenMatrix)));
    return all;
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

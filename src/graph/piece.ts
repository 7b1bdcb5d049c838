import { Matrix4, Vector3, type InstancedMesh } from 'three';
import type { NodeWatch } from './watch/node-watch';
import type { Merge } from './merge';
import type { LevelSet } from './level-set';

const shift = new Matrix4();

/** What is placed and selected as one thing: a merge, or a set of authored levels with a merge each. */
export class Piece {
  /** Null for an authored level that has nothing to merge. */
  merges: (Merge | null)[] = [];
  /** From the anchor's origin to the model's, which keeps floats small where meshes stand at survey coordinates. */
  readonly offset = new Vector3();
  /** Rises when it moves, hides or shows. */
  moves = 0;
  /** Rises when what it draws changes. */
  version = 0;

  constructor(
    readonly anchor: NodeWatch,
    readonly set: LevelSet | null = null,
  ) {}

  /** Set when the user's own `InstancedMesh` repeats it. */
  get repeater(): InstancedMesh | null {
    const object = this.merges[0]?.members[0].object;
    return object && 'isInstancedMesh' in object ? (object as InstancedMesh) : null;
  }

  /** From the model's space to the graph's. */
  getMatrix(target: Matrix4): Matrix4 {
    return this.anchor.matrixTo(null, target).multiply(shift.makeTranslation(this.offset));
  }

  /** From a node's space to the model's. */
  locate(node: NodeWatch, target: Matrix4): Matrix4 {
    node.matrixTo(this.anchor, target);
    for (let axis = 0; axis < 3; axis++) target.elements[12 + axis] -= this.offset.getComponent(axis);
    return target;
  }

  dispose(): void {
    for (const merge of this.merges) merge?.dispose();
  }
}

import { Box3, Matrix4, Vector3, type Mesh, type SkinnedMesh } from 'three';
import type { Box } from '../core/box';
import { TRIAL_BEND_RAD, type Joint, type Rig } from '../levels/skinned/skinned-model';

/** How far a trial bend moves a point that is 1 from the joint. */
const TRIAL_CHORD = 2 * Math.sin(TRIAL_BEND_RAD / 2);
const AT_REST = new Matrix4();

/** By joint, from the geometry's space to the mesh's. */
const skinMatrices: Matrix4[] = [];
const center = new Vector3();
const half = new Vector3();
const corner = new Vector3();
const pivot = new Vector3();
const parentPivot = new Vector3();

/** What a skinned mesh's bones and morph targets are doing to it. */
export class Pose {
  /** In the mesh's space. */
  readonly bounds = new Box3();
  /**
   * The factor on the levels' errors, for bones that scale it and for poses past the trial ones. It never falls, so that
   * a walk does not switch levels with each step.
   */
  errorScale = 0;

  constructor(private readonly rig: Rig) {}

  /** The world matrices of the mesh and its bones must be current. */
  follow(mesh: Mesh): void {
    const { joints, morphReaches, bounds } = this.rig;
    const influences = mesh.morphTargetInfluences ?? [];
    let morphReach = 0;
    let longestReach = 0;
    let strain = 1;
    for (let target = 0; target < morphReaches.length; target++) {
      const influence = Math.abs(influences[target] ?? 0);
      morphReach += influence * morphReaches[target];
      longestReach = Math.max(longestReach, morphReaches[target]);
      strain = Math.max(strain, influence);
    }
    if (morphReach > 0) strain = Math.max(strain, morphReach / longestReach);

    let scale = joints.length > 0 ? 0 : 1;
    if (joints.length > 0) this.bounds.makeEmpty();
    else this.bounds.setFromArray(bounds).expandByScalar(morphReach);
    let bend = 0;
    for (let at = 0; at < joints.length; at++) {
      const matrix = findSkinMatrix(mesh as SkinnedMesh, joints[at].bone, (skinMatrices[at] ??= new Matrix4()));
      // A vertex is a mean of where its bones would each put it, so their boxes together hold it.
      growByBox(this.bounds, joints[at].bounds, morphReach, matrix);
      scale = Math.max(scale, matrix.getMaxScaleOnAxis());
      if (at > 0) bend = Math.max(bend, measureBend(joints[at], matrix, skinMatrices[joints[at].parent]));
    }
    // A bend both lengthens edges and curves the surface under them, hence the square.
    const errorScale = scale * Math.max(strain, (bend / scale / TRIAL_CHORD) ** 2);
    if (errorScale > this.errorScale && errorScale < Infinity) this.errorScale = errorScale;
  }
}

/** Grows `target` to hold a box that is widened and then transformed. Several times quicker than going by its corners. */
function growByBox(target: Box3, box: Box, margin: number, matrix: Matrix4): void {
  const x = (box[3] - box[0]) / 2 + margin;
  const y = (box[4] - box[1]) / 2 + margin;
  const z = (box[5] - box[2]) / 2 + margin;
  const { elements } = matrix;
  half.x = Math.abs(elements[0]) * x + Math.abs(elements[4]) * y + Math.abs(elements[8]) * z;
  half.y = Math.abs(elements[1]) * x + Math.abs(elements[5]) * y + Math.abs(elements[9]) * z;
  half.z = Math.abs(elements[2]) * x + Math.abs(elements[6]) * y + Math.abs(elements[10]) * z;
  center.set((box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2).applyMatrix4(matrix);
  target.min.min(corner.subVectors(center, half));
  target.max.max(corner.addVectors(center, half));
}

function findSkinMatrix(mesh: SkinnedMesh, bone: number, target: Matrix4): Matrix4 {
  const { skeleton, bindMatrix, bindMatrixInverse } = mesh;
  target.multiplyMatrices(bindMatrixInverse, skeleton.bones[bone]?.matrixWorld ?? AT_REST);
  return target.multiply(skeleton.boneInverses[bone]).multiply(bindMatrix);
}

/** How far a joint's vertices have turned and slid against its parent, as a share of their reach. */
function measureBend(joint: Joint, own: Matrix4, parent: Matrix4): number {
  let squares = 0;
  for (let at = 0; at < 12; at++) squares += (own.elements[at] - parent.elements[at]) ** 2;
  pivot.fromArray(joint.pivot).applyMatrix4(own);
  const slide = pivot.distanceTo(parentPivot.fromArray(joint.pivot).applyMatrix4(parent));
  return Math.sqrt(squares / 2) + (joint.reach > 0 ? slide / joint.reach : 0);
}

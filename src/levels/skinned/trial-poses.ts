import { Matrix4, Vector3 } from 'three';
import { TRIAL_BEND_RAD, type SkinnedModel, type Joint, type Skin } from './skinned-model';

/** Both ways round each axis of a bone. */
const BENDS = 6;
/** With more morph targets than this, several share a pose. */
const MOST_POSES = 16;

/**
 * The skinned mesh's positions in poses that stand for whatever an app may do with it: every joint bent, and every morph
 * target in full. Clips would not do, as they are often unknown, and code moves bones too.
 */
export function* makeTrialPoses({ attributes, morphs, skin }: SkinnedModel, joints: Joint[]): Generator<Float32Array> {
  const count = Math.max(Math.min(morphs.length, MOST_POSES), joints.length > 1 ? BENDS : 0);
  for (let pose = 0; pose < count; pose++) {
    const positions = attributes.position.array.slice();
    for (let target = pose; target < morphs.length; target += count)
      morphs[target].forEach((offset, at) => (positions[at] += offset));
    if (skin) applySkin(positions, skin, bend(skin, joints, pose % BENDS));
    yield positions;
  }
}

/** By bone. Joints bend in a zigzag, as a chain that curled up would lie on itself and hide its errors. */
function bend({ bones }: Skin, joints: Joint[], way: number): Matrix4[] {
  const matrices = bones.map(() => new Matrix4());
  const angles: number[] = [];
  for (const { bone, parent, pivot } of joints) {
    angles.push(parent < 0 ? (way < 3 ? TRIAL_BEND_RAD : -TRIAL_BEND_RAD) : -angles[parent]);
    if (parent < 0) continue;
    const axis = new Vector3().fromArray(bones[bone].matrix, 4 * (way % 3)).normalize();
    const turn = matrices[bone].makeRotationAxis(axis, angles.at(-1)!);
    turn.setPosition(new Vector3(...pivot).sub(new Vector3(...pivot).applyMatrix4(turn)));
    turn.premultiply(matrices[joints[parent].bone]);
  }
  return matrices;
}

function applySkin(positions: Float32Array, { boneNumbers, weights }: Skin, matrices: Matrix4[]): void {
  const moved = new Vector3();
  const sum = new Vector3();
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    sum.setScalar(0);
    for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
      if (weights[at] === 0) continue;
      sum.addScaledVector(moved.fromArray(positions, vertex * 3).applyMatrix4(matrices[boneNumbers[at]]), weights[at]);
    }
    sum.toArray(positions, vertex * 3);
  }
}

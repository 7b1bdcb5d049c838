import { Vector3 } from 'three';
import { emptyBox, growBoxByPoints } from '../../core/box';
import type { SkinnedModel, Joint, Rig, Skin } from './skinned-model';

/** A vertex whose weights are further from summing to 1 can leave the bounds of its bones. */
const WEIGHT_TOLERANCE = 0.02;
/** Vertices that follow one bone alone count only where no others do. */
const LEAST_BLEND = 0.001;

export function measureRig({ attributes, skin, morphs }: SkinnedModel): Rig {
  const positions = attributes.position.array;
  const bounds = growBoxByPoints(emptyBox(), positions);
  const morphReaches = morphs.map(measureLongest);
  if (![...bounds, ...morphReaches].every(Number.isFinite))
    throw new RangeError('it has a position that is NaN or infinite. Mend its geometry');
  return { bounds, joints: skin ? listJoints(positions, skin) : [], morphReaches };
}

function measureLongest(offsets: Float32Array): number {
  const offset = new Vector3();
  let longest = 0;
  for (let at = 0; at < offsets.length; at += 3) longest = Math.max(longest, offset.fromArray(offsets, at).length());
  return longest;
}

/** Bones that have no joint above them bend against the first. */
function listJoints(positions: Float32Array, skin: Skin): Joint[] {
  const measured = measureBones(positions, skin);
  const joints: Joint[] = [];
  const visit = (above: number, parent: number): void =>
    skin.bones.forEach((each, bone) => {
      if (each.parent !== above) return;
      const { weight, ...joint } = measured[bone];
      if (weight === 0) return visit(bone, parent);
      joints.push({ ...joint, reach: joint.reach / weight, parent: joints.length > 0 ? parent : -1 });
      visit(bone, joints.length - 1);
    });
  visit(-1, 0);
  return joints;
}

/** Each `reach` is still to be divided by its `weight`. */
function measureBones(positions: Float32Array, skin: Skin): (Omit<Joint, 'parent'> & { weight: number })[] {
  const bones = skin.bones.map(({ matrix }, bone) => {
    const pivot = matrix.slice(12, 15) as Joint['pivot'];
    return { bone, pivot, bounds: emptyBox(), reach: 0, weight: 0 };
  });
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    const point = positions.subarray(vertex * 3, vertex * 3 + 3);
    let sum = 0;
    for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
      const weight = skin.weights[at];
      if (weight === 0) continue;
      const bone = bones[skin.boneNumbers[at]];
      if (!bone) throw new RangeError(`a vertex follows bone ${skin.boneNumbers[at]}, which its skeleton lacks`);
      growBoxByPoints(bone.bounds, point);
      const blend = weight * Math.max(1 - weight, LEAST_BLEND);
      bone.reach += blend * Math.hypot(point[0] - bone.pivot[0], point[1] - bone.pivot[1], point[2] - bone.pivot[2]);
      bone.weight += blend;
      sum += weight;
    }
    if (!(Math.abs(sum - 1) <= WEIGHT_TOLERANCE))
      throw new RangeError("a vertex's skin weights do not sum to 1. Call normalizeSkinWeights() on the mesh");
  }
  return bones;
}

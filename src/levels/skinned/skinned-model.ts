import type { Box } from '../../core/box';
import type { Attributes, SourceModel } from '../source-model';

/** A skinned mesh is a skinned or morphed mesh. This is one as plain data, in its geometry's own space. */
export interface SkinnedModel extends Omit<SourceModel, 'primitives'> {
  attributes: Attributes;
  /** For each material, the indices of its triangles. */
  runs: Uint32Array[];
  /** For each morph target, how far it moves each vertex along x, y and z. */
  morphs: Float32Array[];
  skin: Skin | null;
}

export interface Skin {
  /** Four for each vertex, as are the weights. */
  boneNumbers: Float32Array;
  weights: Float32Array;
  /** `matrix` is from the bone's space to the geometry's. `parent` is -1 where no bone is above. */
  bones: { parent: number; matrix: number[] }[];
}

/** A bone that moves some of the vertices. */
export interface Joint {
  bone: number;
  /** The joint that it bends against, which comes before it; -1 for the first. */
  parent: number;
  pivot: [x: number, y: number, z: number];
  /** The mean distance from the pivot of the vertices that it shares with other bones. */
  reach: number;
  bounds: Box;
}

/** All that is needed to bound a pose. */
export interface Rig {
  /** Of the skinned mesh at rest. */
  bounds: Box;
  joints: Joint[];
  /** For each morph target, the farthest that it moves a vertex. */
  morphReaches: number[];
}

export interface SkinnedLevel {
  /** Model units, in the worst of the trial poses. */
  error: number;
  /** For each material, indices of the source's own vertices. */
  runs: Uint32Array[];
}

/** How far the trial poses bend each joint. */
export const TRIAL_BEND_RAD = Math.PI / 2;

export function joinRuns(runs: readonly Uint32Array[]): Uint32Array {
  const joined = new Uint32Array(runs.reduce((count, run) => count + run.length, 0));
  runs.reduce((start, run) => (joined.set(run, start), start + run.length), 0);
  return joined;
}

import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { boxRadius } from '../../core/box';
import { coarsen } from '../level-chain';
import { joinPrimitives, MATERIAL, measureRadius, type JoinedMesh } from '../mesh/joined-mesh';
import { measureSurfaceDistance } from '../mesh/surface-distance';
import { buildTriangleTree, type TriangleTree } from '../mesh/triangle-tree';
import { weld } from '../mesh/weld';
import type { Attribute } from '../source-model';
import { joinRuns, type SkinnedLevel, type SkinnedModel, type Rig } from './skinned-model';
import { measureRig } from './measure-rig';
import { makeTrialPoses } from './trial-poses';

export interface BuiltFigure {
  rig: Rig;
  /** The source first, then by rising error. */
  levels: SkinnedLevel[];
}

/** The simplifier weighs only so many attributes, so the trial poses are summed into this many. */
const GUIDING_POSES = 5;
/** Lighter lets joints stray in a bend, and heavier costs the coarse levels their shape. */
const MOTION_WEIGHT = 5;
/** Less than a still model's, as only the rest pose is pictured. */
const TOLERANCE = 0.6;

/** Levels that use the source's own vertices, and so follow its bones and morph targets. */
export async function buildSkinnedLevels(model: SkinnedModel): Promise<BuiltFigure> {
  await MeshoptSimplifier.ready;
  const rig = measureRig(model);
  const source = join(model, rig);
  const modelRadius = measureRadius(source, rig.bounds);
  const options = { appearance: model, modelRadius, tolerance: TOLERANCE, depth: 0, copies: 1, keepsVertices: true };
  const levels: SkinnedLevel[] = [{ error: 0, runs: model.runs }];
  for (const { mesh, error } of coarsen(source, { mesh: source, error: 0 }, options))
    levels.push({ error, runs: listRuns(mesh, model.runs.length) });

  for (const positions of levels.length > 1 ? makeTrialPoses(model, rig.joints) : []) {
    const posedSource = toTree(positions, levels[0], source);
    for (let at = 1; at < levels.length; at++) {
      const atLeast = Math.max(levels[at].error, levels[at - 1].error);
      levels[at].error = measureSurfaceDistance(posedSource, toTree(positions, levels[at], source), { atLeast });
    }
  }
  return { rig, levels: levels.filter(({ error }, at) => at === 0 || error !== levels[at + 1]?.error) };
}

/** The last number of each vertex is its index in the source. It is in no slot, so the simplifier only carries it. */
function join(model: SkinnedModel, rig: Rig): JoinedMesh {
  const { tangent, ...weighed } = model.attributes;
  const count = weighed.position.array.length / 3;
  const origin = { array: new Float32Array(count), itemSize: 1 };
  const attributes = { ...weighed, motion: sumMotions(model, rig), ...(tangent && { tangent }), origin };
  const parts = new Uint32Array(count);
  const joined = joinPrimitives(model.runs.map((indices, material) => ({ material, attributes, indices, parts })));
  const mesh = weld(joined);
  const { stride, slots } = mesh.layout;
  slots.delete('origin');
  mesh.indices.forEach((vertex, at) => (mesh.vertices[(vertex + 1) * stride - 1] = joined.indices[at] % count));
  return mesh;
}

/** How each vertex moves, as a share of the skinned mesh's size. It makes the simplifier keep elbows and bulges. */
function sumMotions(model: SkinnedModel, { bounds, joints }: Rig): Attribute {
  const rest = model.attributes.position.array;
  const weight = MOTION_WEIGHT / (2 * boxRadius(bounds) || 1);
  const array = new Float32Array(rest.length * GUIDING_POSES);
  let pose = 0;
  for (const positions of makeTrialPoses(model, joints)) {
    const first = 3 * (pose++ % GUIDING_POSES);
    for (let at = 0; at < rest.length; at++)
      array[(at - (at % 3)) * GUIDING_POSES + first + (at % 3)] += (positions[at] - rest[at]) * weight;
  }
  return { array, itemSize: 3 * GUIDING_POSES };
}

function listRuns({ vertices, indices, layout: { stride } }: JoinedMesh, count: number): Uint32Array[] {
  return Array.from({ length: count }, (_none, material) =>
    indices
      .filter((vertex) => vertices[vertex * stride + MATERIAL] === material)
      .map((vertex) => vertices[(vertex + 1) * stride - 1]),
  );
}

function toTree(positions: Float32Array, { runs }: SkinnedLevel, { layout }: JoinedMesh): TriangleTree {
  return buildTriangleTree({ layout: { ...layout, stride: 3 }, vertices: positions, indices: joinRuns(runs) });
}

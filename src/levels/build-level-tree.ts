import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { checkModel } from './check-model';
import { addBakes } from './choose-levels';
import { coarsen, type ChainOptions, type MeasuredMesh } from './level-chain';
import type { Level, LevelTree } from './level-tree';
import { countTriangles, joinPrimitives, measureBounds, measureRadius, type JoinedMesh } from './mesh/joined-mesh';
import { splitMesh } from './mesh/split';
import { rankSurfaces } from './mesh/surfaces';
import { orderForCache, toPrimitives } from './mesh/to-primitives';
import { weld } from './mesh/weld';
import { joinMeasured, type Region } from './region';
import type { SourceModel } from './source-model';

export interface BuildOptions {
  /** A region with more triangles is split in space. */
  leafTriangles?: number;
  /** The share of the ceilings on off pixels that a level may use, 0 to 1. Less gives larger errors. */
  tolerance?: number;
  /** False gives mesh levels only: no proxies and no impostors. */
  bake?: boolean;
  /** How many copies of the model there are. Many share the memory of a larger impostor. */
  copies?: number;
  /** Under 1, an impostor must save more triangles for its texels, as it should where it has to be downloaded. */
  impostorShare?: number;
}

export const DEFAULTS: Required<BuildOptions> = {
  leafTriangles: 60_000,
  tolerance: 0.85,
  bake: true,
  copies: 1,
  impostorShare: 1,
};
/** A level pays when it serves at least this range of errors before the next takes over. */
const LEAST_ERROR_STEP = 1.1;

type RegionOptions = ChainOptions & Required<BuildOptions>;

/** A region whose chain can still grow. Its parent decides how far. */
interface GrowingRegion extends Region {
  coarsest: MeasuredMesh;
  next: MeasuredMesh | undefined;
  rest: Iterator<MeasuredMesh, undefined>;
}

/** Makes a model's levels and measures their errors. The model is left untouched. */
export async function buildLevelTree(model: SourceModel, options: BuildOptions = {}): Promise<LevelTree> {
  checkModel(model);
  await Promise.all([MeshoptSimplifier.ready, MeshoptEncoder.ready]);
  const source = weld(joinPrimitives(model.primitives));
  if (countTriangles(source) === 0) {
    return {
      bounds: [0, 0, 0, 0, 0, 0],
      radius: 0,
      levels: [{ kind: 'source', error: 0, primitives: [] }],
      children: [],
    };
  }
  rankSurfaces(source);
  const modelRadius = measureRadius(source, measureBounds(source));
  const rootOptions = { ...DEFAULTS, ...options, appearance: model, modelRadius, depth: 0 };
  const root = startRegion(source, rootOptions);
  while (root.next) advance(root, root.next, rootOptions);
  if (rootOptions.bake) addBakes(root, rootOptions);
  return root.tree;
}

function startRegion(source: JoinedMesh, options: RegionOptions): GrowingRegion {
  const bounds = measureBounds(source);
  const tree: LevelTree = { bounds, radius: measureRadius(source, bounds), levels: [], children: [] };
  let coarsest: MeasuredMesh = { mesh: source, error: 0 };
  const meshes: MeasuredMesh[] = [];
  let children: GrowingRegion[] = [];
  if (countTriangles(source) <= options.leafTriangles) {
    tree.levels.push({ kind: 'source', error: 0, primitives: toPrimitives(source) });
    meshes.push(coarsest);
  } else {
    const childOptions = { ...options, depth: options.depth + 1 };
    children = splitMesh(source, options.depth, options.leafTriangles).map((mesh) => startRegion(mesh, childOptions));
    advanceTogether(children, options);
    tree.children = children.map((child) => child.tree);
    coarsest = joinMeasured(children.map((child) => child.coarsest));
  }
  const rest = coarsen(source, coarsest, options);
  return { tree, meshes, children, coarsest, next: rest.next().value, rest };
}

/** Grows the chains, least error first so that they end level, until together they are small enough for one region. */
function advanceTogether(siblings: GrowingRegion[], options: RegionOptions): void {
  while (siblings.reduce((sum, { coarsest }) => sum + countTriangles(coarsest.mesh), 0) > options.leafTriangles) {
    const errors = siblings.map(({ next }) => next?.error ?? Infinity);
    const region = siblings[errors.indexOf(Math.min(...errors))];
    if (!region.next) return;
    advance(region, region.next, options);
  }
}

function advance(
  region: GrowingRegion,
  { mesh, error, distance = 0 }: MeasuredMesh,
  { appearance }: RegionOptions,
): void {
  const { levels } = region.tree;
  const primitives = toPrimitives(orderForCache(mesh, appearance.materials));
  const level: Level = { kind: 'mesh', error, shapeError: Math.max(error, distance), primitives };
  const last = levels.at(-1);
  if (last?.kind === 'mesh' && error <= last.error * LEAST_ERROR_STEP) {
    levels.pop();
    region.meshes.pop();
  }
  levels.push(level);
  region.meshes.push((region.coarsest = { mesh, error }));
  region.next = region.rest.next().value;
}

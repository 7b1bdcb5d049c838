import { basename } from 'node:path';
import { emptyBox, growBoxByPoints, type Box } from '../../core/box';
import type { Bake } from '../../levels/bake';
import { MOST_DISTANCE_IN_ERRORS } from '../../levels/level-tree';
import { measureSurfaceDistance } from '../../levels/mesh/surface-distance';
import type { Primitive } from '../../levels/source-model';
import type { TileLevel, TileRegion } from '../../formats/tileset/format';
import { concatenate, hashEdges, includes } from '../make/edges';
import { toTree } from '../make/mean-error';
import { moveBox, transformBox } from '../make/space';
import { BakeJudge, ERROR_LENIENCY } from './bake-judge';
import type { Check, Findings } from './findings';
import { pictureBake, readBake, RegionReader } from './region-reader';
import { measureBackwardShare, measureStretchedShare, MOST_STRETCH } from './surface-checks';

/** Of the radius: what the grid and 32-bit floats may add. */
const ROUNDING = 1e-5;
/** Of a level's area. */
const MOST_FAULTY_SHARE = 0.1;

const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** Checks a region's levels against its bounds, its seams and its source. `judged` is the tileset's. */
export async function checkRegion(
  region: TileRegion,
  seams: Float64Array,
  judged: boolean,
  findings: Findings,
): Promise<void> {
  const { bounds, levels, origin, radius } = region;
  const slack = ROUNDING * radius;
  const isInside = (box: Box): boolean =>
    box.every((value, at) => (at < 3 ? bounds[at] - value : value - bounds[at]) <= slack);
  for (const child of region.children) {
    findings.expect(
      'bounds',
      isInside(child.bounds),
      `a region at ${child.bounds.join(', ')} leaves its parent's bounds`,
    );
  }
  if (levels.length === 0) return;

  const reader = new RegionReader(
    region,
    levels.some(({ bake }) => bake),
  );
  const reference = await reader.readReference();
  const backwardShare = measureBackwardShare(reference.tree.mesh, 0);
  const judge = new BakeJudge(reference.tree.mesh, reader.levels.palette.appearance, judged);
  const expect = ({ bake, mesh }: TileLevel, check: Check, isMet: boolean, fault: string): void =>
    findings.expect(check, isMet, `${basename(bake ?? mesh!)}: ${fault}`);

  const checkBounds = (level: TileLevel, shapes: Pick<Primitive, 'attributes'>[]): void => {
    const box = shapes.reduce((box, { attributes }) => growBoxByPoints(box, attributes.position.array), emptyBox());
    const fits = reader.matrices.every((matrix) => isInside(moveBox(transformBox(box, matrix), origin)));
    expect(level, 'bounds', fits, "it has vertices outside its region's bounds");
  };
  const checkSeams = (level: TileLevel, primitives: Primitive[]): void => {
    const edges = concatenate(primitives.map((primitive) => hashEdges(primitive, origin))).sort();
    const lost = seams.filter((edge) => !includes(edges, edge)).length;
    expect(level, 'cracks', lost === 0, `it lacks ${lost} edges that it shares with a neighbour`);
  };
  const checkBake = (level: TileLevel, bake: Bake): void => {
    const excess = judge.findExcess(pictureBake(bake), level.error / reader.scale);
    expect(level, 'errors', !excess, `at its error its picture has ${percent(excess ?? 0)} of the faults allowed`);
  };
  const checkMesh = (level: TileLevel, primitives: Primitive[]): void => {
    const tree = toTree(primitives);
    const error = level.error / reader.scale;
    const allowed = (ERROR_LENIENCY * MOST_DISTANCE_IN_ERRORS * (level.error + reference.error) + slack) / reader.scale;
    const distance = measureSurfaceDistance(reference.tree, tree, { atLeast: allowed, hasOwnVertices: true });
    const measured = ((distance * reader.scale) / MOST_DISTANCE_IN_ERRORS).toPrecision(4);
    expect(
      level,
      'errors',
      distance <= allowed * (1 + ROUNDING),
      `its error is given as ${level.error}, and measures ${measured}`,
    );
    const backward = measureBackwardShare(tree.mesh, error) - backwardShare;
    expect(level, 'normals', backward <= MOST_FAULTY_SHARE, `normals point inwards on ${percent(backward)} of it`);
    const stretched = measureStretchedShare(tree.mesh, reference.tree, error);
    const fault = `textures are stretched over ${MOST_STRETCH} times on ${percent(stretched)} of it`;
    expect(level, 'stretch', stretched <= MOST_FAULTY_SHARE, fault);
  };

  for (const level of levels) {
    const primitives = level.mesh ? await reader.readMesh(level.mesh) : [];
    const bake = level.bake ? await readBake(level.bake) : null;
    const shapes = bake?.kind === 'proxy' ? [...primitives, bake] : primitives;
    if (shapes.length > 0) checkBounds(level, shapes);
    if (seams.length > 0) checkSeams(level, primitives);
    if (bake && judge.canJudge(primitives)) checkBake(level, bake);
    if (level.kind === 'mesh') checkMesh(level, primitives);
  }
}

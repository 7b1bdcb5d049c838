import { basename } from 'node:path';
import { emptyBox, growBoxByPoints, type Box } from '../../core/box';
import type { Bake } from '../../levels/bake';
import { measureSurfaceDistance } from '../../levels/mesh/surface-distance';
import type { Primitive } from '../../levels/source-model';
import type { TileLevel, TileRegion } from '../../formats/tileset/format';
import { countCutTriangles, cutAt } from '../cut';
import { concatenate, hashEdges, includes } from '../make/edges';
import { toTree } from '../make/mean-error';
import { moveBox, transformBox } from '../make/space';
import { BakeJudge, ERROR_LENIENCY } from './bake-judge';
import type { Check, Findings } from './findings';
import { readBake, RegionReader } from './region-reader';
import { measureBackwardShare, measureStretchedShare, MOST_STRETCH } from './surface-checks';

/** Of the radius: what the grid and 32-bit floats may add. */
const ROUNDING = 1e-5;
/** Of a level's area. */
const MOST_FAULTY_SHARE = 0.1;
/** A bake may have been made for this share of its error, and weighed against the mesh levels there. */
const LEAST_BAKED_SHARE = 0.5;

const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** Checks a region's levels against its bounds, its seams and its source. */
export async function checkRegion(region: TileRegion, seams: Float64Array, findings: Findings): Promise<void> {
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
  const judge = new BakeJudge(reference.tree.mesh, reader.levels.palette.appearance);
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
    const meshTriangles = countCutTriangles(cutAt(region, LEAST_BAKED_SHARE * level.error, false));
    const excess = judge.findExcess(bake, level.error / reader.scale, meshTriangles / reader.matrices.length);
    expect(level, 'errors', !excess, `at its error it has ${percent(excess ?? 0)} of the ceiling on off pixels`);
  };
  const checkMesh = (level: TileLevel, primitives: Primitive[]): void => {
    const tree = toTree(primitives);
    const error = level.error / reader.scale;
    const allowed = (ERROR_LENIENCY * (level.error + reference.error) + slack) / reader.scale;
    const distance = measureSurfaceDistance(reference.tree, tree, { atLeast: allowed, hasOwnVertices: true });
    const measured = (distance * reader.scale).toPrecision(4);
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

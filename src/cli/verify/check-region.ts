import { basename } from 'node:path';
import { emptyBox, growBoxByPoints, type Box } from '../../core/box';
import { measureBounds, measureRadius } from '../../levels/mesh/joined-mesh';
import { measureSurfaceDistance } from '../../levels/mesh/surface-distance';
import { Judge } from '../../levels/picture/judge';
import type { Primitive } from '../../levels/source-model';
import type { TileLevel, TileRegion } from '../../levels/tileset/format';
import { moveBox, transformBox } from '../make/space';
import type { Findings } from './findings';
import { pictureBake, readBake, RegionReader, toTree } from './region-reader';
import { listEdges } from './seams';
import { measureBackwardShare, measureStretchedShare, MOST_STRETCH } from './surface-checks';

/** Distances are sampled, here and in the build, and not at the same points. */
const ERROR_LENIENCY = 1.2;
/** Of the radius: what the grid and 32-bit floats may add. */
const ROUNDING = 1e-5;
/** Of a level's area. */
const MOST_FAULTY_SHARE = 0.1;
/** The ceilings on off pixels themselves, of which the build uses only a share. */
const JUDGING = { tolerance: 1, directions: 10, windowPx: 32 };
/** The builder lets a proxy that saves much have four times its usual 60% of the ceiling. */
const MOST_PROXY_SCORE = 4 * 0.6;

const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** Checks a region's levels against its bounds, its seams and its source. */
export async function checkRegion(region: TileRegion, seams: number[], findings: Findings): Promise<void> {
  const { bounds, levels, origin, radius } = region;
  const slack = ROUNDING * radius;
  const isInside = (box: Box): boolean =>
    box.every((value, at) => (at < 3 ? bounds[at] - value : value - bounds[at]) <= slack);
  for (const child of region.children) {
    findings.expect(
      'bounds',
      isInside(child.bounds),
      () => `a region at ${child.bounds.join(', ')} leaves its parent's bounds`,
    );
  }
  if (levels.length === 0) return;

  // What stays beside a bake cannot be pictured with it, so only a bake that stands alone is judged.
  const isJudged = ({ bake, mesh }: TileLevel): boolean => !!bake && !mesh;
  const reader = new RegionReader(region, levels.some(isJudged));
  const reference = await reader.readReference();
  const { mesh } = reference.tree;
  const backwardShare = measureBackwardShare(mesh, 0);
  const judge =
    levels.some(isJudged) &&
    new Judge(reference.tree, reader.levels.palette.look, {
      ...JUDGING,
      modelRadius: measureRadius(mesh, measureBounds(mesh)),
    });

  for (const level of levels) {
    const name = basename(level.bake ?? level.mesh!);
    const error = level.error / reader.scale;
    const primitives = level.mesh ? await reader.readMesh(level.mesh) : [];
    const bake = level.bake ? await readBake(level.bake) : null;
    const box = measure([...primitives, ...(bake?.kind === 'proxy' ? [bake] : [])]);
    const fits =
      box[0] === Infinity || reader.matrices.every((matrix) => isInside(moveBox(transformBox(box, matrix), origin)));
    findings.expect('bounds', fits, () => `${name}: it has vertices outside its region's bounds`);

    if (seams.length > 0) {
      const lost = new Set(seams);
      for (const edge of listEdges(primitives)) lost.delete(edge);
      findings.expect(
        'cracks',
        lost.size === 0,
        () => `${name}: it lacks ${lost.size} edges that it shares with a neighbour`,
      );
    }
    if (bake && judge && isJudged(level)) {
      const score = judge.score(pictureBake(bake), error);
      findings.expect(
        'errors',
        score <= (bake.kind === 'proxy' ? MOST_PROXY_SCORE : 1),
        () => `${name}: at its error it has ${percent(score)} of the ceiling on off pixels`,
      );
    }
    if (bake || level.kind === 'source') continue;

    const tree = toTree(primitives);
    const allowed = (ERROR_LENIENCY * (level.error + reference.error) + slack) / reader.scale;
    const distance = measureSurfaceDistance(reference.tree, tree, { atLeast: allowed, hasOwnVertices: true });
    const measured = (distance * reader.scale).toPrecision(4);
    findings.expect(
      'errors',
      distance <= allowed * (1 + ROUNDING),
      () => `${name}: its error is given as ${level.error}, and measures ${measured}`,
    );
    const backward = measureBackwardShare(tree.mesh, error) - backwardShare;
    findings.expect(
      'normals',
      backward <= MOST_FAULTY_SHARE,
      () => `${name}: normals point inwards on ${percent(backward)} of it`,
    );
    const stretched = measureStretchedShare(tree.mesh, reference.tree, error);
    findings.expect(
      'stretch',
      stretched <= MOST_FAULTY_SHARE,
      () => `${name}: textures are stretched over ${MOST_STRETCH} times on ${percent(stretched)} of it`,
    );
  }
}

function measure(shapes: Pick<Primitive, 'attributes'>[]): Box {
  return shapes.reduce((box, { attributes }) => growBoxByPoints(box, attributes.position.array), emptyBox());
}

import { countTriangles, type JoinedMesh } from '../mesh/joined-mesh';
import { measureSurfaceDistance } from '../mesh/surface-distance';
import { buildTriangleTree, type TriangleTree } from '../mesh/triangle-tree';
import { collapseShell } from './collapse-shell';
import { flatten } from './flatten';
import { keepSeenSides, type Surroundings } from './seen-sides';
import { toShell, type Shell } from './shell';
import { wrap } from './wrap';

export interface MeasuredShell {
  shell: Shell;
  /** Model units, from the outer surface of the source, both ways. */
  distance: number;
}

/** Shares of the distance asked for. */
const FLATTEN_TOLERANCE = 0.85;
const STAND_IN_DISTANCE = 0.36;
const VOXEL_SIZE = 1.2;
const MOST_DISTANCE = 1.45;
/** Hidden faces go after collapsing, so a shell may have this many times the triangles until then. */
const HIDDEN_FACTOR = 3;
/** With this few triangles left after flattening, wrapping gains nothing. */
const FEW_TRIANGLES = 100;

/** Makes ever coarser shells of a source. */
export class ShellMaker {
  /** Earlier flattened shells, which stand in for the source at several times their distance. */
  private readonly flats: MeasuredShell[] = [];

  constructor(
    private readonly source: TriangleTree,
    private readonly surroundings: Surroundings,
  ) {}

  /** Shells of at most `mostTriangles` that lie about `distance` from the source, the smallest first. */
  *make(standIn: JoinedMesh, distance: number, mostTriangles: number): Generator<MeasuredShell> {
    const earlier = this.flats.findLast((flat) => flat.distance <= STAND_IN_DISTANCE * distance)?.shell;
    const base = earlier && countTriangles(earlier) <= countTriangles(standIn) ? earlier : toShell(standIn);
    const flat = flatten(base, FLATTEN_TOLERANCE * distance);
    const reference = buildTriangleTree(base);
    const collapse = (shell?: Shell): Shell | undefined =>
      shell && collapseShell(shell, reference, distance, HIDDEN_FACTOR * mostTriangles);
    const collapsed = collapse(flat);
    this.flats.push({ shell: flat, distance: FLATTEN_TOLERANCE * distance });
    const needsWrap = !collapsed || countTriangles(collapsed) > FEW_TRIANGLES;
    const wrapped = needsWrap ? collapse(wrap(flat, VOXEL_SIZE * distance)) : undefined;
    const shells = [collapsed, wrapped]
      .filter((shell) => shell !== undefined)
      .map((shell) => keepSeenSides(shell, this.surroundings, distance))
      .filter((shell) => countTriangles(shell) > 0 && countTriangles(shell) <= mostTriangles)
      .sort((a, b) => countTriangles(a) - countTriangles(b));
    for (const shell of shells) {
      const options = { atLeast: distance, hasOwnVertices: true, isShell: true };
      const measured = measureSurfaceDistance(this.source, buildTriangleTree(shell), options);
      if (measured <= MOST_DISTANCE * distance) yield { shell, distance: measured };
    }
  }
}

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

export interface ShellOrder {
  /** Model units. */
  distance: number;
  mostTriangles: number;
  /** True to give up unless finding its planes nearly does the job, which is quick to tell. */
  isFlatOnly: boolean;
}

/** Shares of the distance asked for. */
const FLATTEN_TOLERANCE = 0.95;
const VOXEL_SIZE = 1.2;
const MOST_DISTANCE = 1.45;
/** Hidden faces go after collapsing, so a shell may have this many times the triangles until then. */
const HIDDEN_FACTOR = 3;
/** With this few triangles left after flattening, or this many times fewer, wrapping gains nothing. */
const FLAT_GAIN = 6;
const FEW_TRIANGLES = 500;

/** Makes ever coarser shells of a source. */
export class ShellMaker {
  /** The last flattened shell that came out true. Planes stay where they are, so the next can start from it. */
  private flat: Shell | undefined;

  constructor(
    private readonly source: TriangleTree,
    private readonly surroundings: Surroundings,
  ) {}

  /** Shells that lie about `distance` from the source, the smallest first. */
  *make(standIn: JoinedMesh, { distance, mostTriangles, isFlatOnly }: ShellOrder): Generator<MeasuredShell> {
    if (!this.flat || countTriangles(this.flat) > countTriangles(standIn)) this.flat = toShell(standIn);
    const base = this.flat;
    const flat = flatten(base, FLATTEN_TOLERANCE * distance, isFlatOnly ? HIDDEN_FACTOR * mostTriangles : Infinity);
    if (!flat) return;
    const reference = buildTriangleTree(base);
    const collapse = (shell?: Shell): Shell | undefined =>
      shell && collapseShell(shell, reference, distance, HIDDEN_FACTOR * mostTriangles);
    const collapsed = collapse(flat);
    const needsWrap = !isFlatOnly && countTriangles(flat) > Math.max(FEW_TRIANGLES, countTriangles(base) / FLAT_GAIN);
    const wrapped = needsWrap ? collapse(wrap(flat, VOXEL_SIZE * distance)) : undefined;
    const shells = [collapsed, wrapped]
      .filter((shell) => shell !== undefined)
      .map((shell) => keepSeenSides(shell, this.surroundings, distance))
      .filter((shell) => countTriangles(shell) > 0 && countTriangles(shell) <= mostTriangles)
      .sort((a, b) => countTriangles(a) - countTriangles(b));
    for (const shell of shells) {
      const options = { atLeast: distance, hasOwnVertices: true, isShell: true };
      const measured = measureSurfaceDistance(this.source, buildTriangleTree(shell), options);
      if (measured > MOST_DISTANCE * distance) continue;
      this.flat = flat;
      yield { shell, distance: measured };
    }
  }
}

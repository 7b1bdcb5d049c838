import { MOST_DISTANCE_IN_ERRORS } from '../level-tree';
import { measureFaces } from '../mesh/faces';
import { countTriangles, countVertices, type JoinedMesh } from '../mesh/joined-mesh';
import { measureSurfaceDistance } from '../mesh/surface-distance';
import { buildTriangleTree, type TriangleTree } from '../mesh/triangle-tree';
import { collapseShell } from './collapse-shell';
import { flatten } from './flatten';
import { findDirections } from './planes';
import { keepSeenSides, type Surroundings } from './seen-sides';
import { toShell, type Shell } from './shell';
import { wrap } from './wrap';

export interface MeasuredShell {
  shell: Shell;
  /** Model units, from the outside of the source, both ways. */
  distance: number;
}

export interface ShellOrder {
  /** Model units. */
  distance: number;
  mostTriangles: number;
  /** True to give up unless finding its planes nearly does the job, which is quick to tell. */
  isFlatOnly: boolean;
}

// Shares of the distance asked for.
const FLATTEN_TOLERANCE = 0.95;
const VOXEL_SIZE = 1.2;
const LEAST_DISTANCE = 0.8;

/** Hidden faces go after collapsing, so a shell may have this many times the triangles until then. */
const HIDDEN_FACTOR = 3;
/** A source is flat-sided when this share of its triangles face one of a few ways. */
const FLAT_SHARE = 0.8;
/** With this few triangles left after flattening, or this many times fewer, wrapping gains nothing. */
const FEW_TRIANGLES = 500;
const FLAT_GAIN = 6;
/** Of the outside's vertices. An intricate model has wires and crevices that no shell follows; pictures judge those. */
const OUTLIER_SHARE = 0.02;

/** Makes ever coarser shells of a source. */
export class ShellMaker {
  /** What the next shell is made from: a mesh level, or the last flattened shell that came out true. */
  private base: Shell;
  readonly isFlatSided: boolean;
  private outside: TriangleTree | undefined;

  constructor(
    private readonly source: TriangleTree,
    private readonly surroundings: Surroundings,
  ) {
    this.base = toShell(source.mesh);
    const aligned = findDirections(measureFaces(this.base), 0).reduce(
      (sum, { triangles }) => sum + triangles.length,
      0,
    );
    this.isFlatSided = aligned >= FLAT_SHARE * countTriangles(this.base);
  }

  /** Shells that lie about `distance` from the source, the smallest first. */
  *make(reduced: JoinedMesh, { distance, mostTriangles, isFlatOnly }: ShellOrder): Generator<MeasuredShell> {
    if (countTriangles(reduced) < countTriangles(this.base)) this.base = toShell(reduced);
    const { base } = this;
    const mostHidden = HIDDEN_FACTOR * mostTriangles;
    const flattens = this.isFlatSided || countTriangles(base) <= FEW_TRIANGLES;
    const flat = flattens
      ? flatten(base, FLATTEN_TOLERANCE * distance, isFlatOnly ? 2 * mostTriangles : Infinity)
      : base;
    if (!flat) return;
    const isIntricate = countTriangles(flat) > Math.max(FEW_TRIANGLES, countTriangles(base) / FLAT_GAIN);
    const reference = isIntricate ? this.getOutside(distance) : buildTriangleTree(flat);
    const shells = [flat, isIntricate && !isFlatOnly ? wrap(flat, VOXEL_SIZE * distance) : undefined]
      .flatMap((start) => (start && collapseShell(start, reference, distance, mostHidden)) ?? [])
      .map((shell) => keepSeenSides(shell, this.surroundings, distance))
      .filter((shell) => countTriangles(shell) > 0 && countTriangles(shell) <= mostTriangles)
      .sort((a, b) => countTriangles(a) - countTriangles(b));
    for (const shell of shells) {
      const measured = this.measure(buildTriangleTree(shell), distance, isIntricate);
      if (measured > MOST_DISTANCE_IN_ERRORS * distance) continue;
      this.base = flat;
      yield { shell, distance: measured };
    }
  }

  private measure(shell: TriangleTree, distance: number, isIntricate: boolean): number {
    const options = { atLeast: LEAST_DISTANCE * distance, hasOwnVertices: true, isShell: true };
    const greatest = isIntricate ? Infinity : measureSurfaceDistance(this.source, shell, options);
    if (greatest <= MOST_DISTANCE_IN_ERRORS * distance) return greatest;
    const outside = this.getOutside(distance);
    const strays: number[] = [];
    const report = (_: Float64Array, stray: number): void => void strays.push(stray);
    measureSurfaceDistance(outside, shell, { ...options, strays: { limit: distance, report } });
    return strays.sort((a, b) => b - a)[Math.floor(OUTLIER_SHARE * countVertices(outside.mesh))] ?? distance;
  }

  /** The source's triangles that can be seen. */
  private getOutside(leastPixelSize: number): TriangleTree {
    return (this.outside ??= buildTriangleTree(
      keepSeenSides(toShell(this.source.mesh), this.surroundings, leastPixelSize),
    ));
  }
}

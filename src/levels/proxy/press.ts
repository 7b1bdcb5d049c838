import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { dot, mix, type Vector } from '../picture/view';

export interface Plane {
  normal: Vector;
  /** Model units along the normal. */
  height: number;
}

/** Planes that meet at a smaller angle would have a vertex slide far to lie on both. */
const LEAST_SINE = 0.25;

/** Moves vertices onto planes, so that what stands on a panel or meets it leaves no gap. */
export class Press {
  /** For each pressed vertex, the ways that it may move no more: of unit length, and square to each other. */
  private readonly held = new Map<number, Vector[]>();

  /** `positions` are x, y, z triples, and are changed in place. */
  constructor(private readonly positions: Float32Array) {}

  /** A vertex stays on the planes that it is on already. */
  press(vertices: number[], { normal, height }: Plane): void {
    const { positions, held } = this;
    for (const vertex of vertices) {
      const ways = held.get(vertex) ?? [];
      const free = ways.reduce((left, way) => mix(left, 1, way, -dot(left, way)), normal);
      const sine = Math.sqrt(dot(free, free));
      if (sine < LEAST_SINE) continue;
      const offset = dot(normal, positions, vertex * 3) - height;
      for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] -= (offset * free[axis]) / sine ** 2;
      held.set(vertex, [...ways, mix(free, 1 / sine, free, 0)]);
    }
  }

  /** Gives vertices that share a cell of this size one position: that of the one on most planes. */
  weld(cellSize: number): void {
    const { positions, held } = this;
    const cells = MeshoptSimplifier.generatePositionRemap(
      positions.map((value) => Math.round(value / cellSize) + 0),
      3,
    );
    const leaders = cells.slice();
    for (const [vertex, ways] of held)
      if (ways.length > (held.get(leaders[cells[vertex]])?.length ?? 0)) leaders[cells[vertex]] = vertex;
    cells.forEach((cell, vertex) => positions.copyWithin(vertex * 3, leaders[cell] * 3, leaders[cell] * 3 + 3));
  }
}

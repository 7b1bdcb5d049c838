import { dot } from '../picture/view';
import type { Surface } from './surface';

/** A triangle within about eight degrees of a patch's normal faces the same way. */
const FACING_COSINE = 0.99;
/** Others, such as the sides of a recess, may join two that do, unless they turn their backs. */
const LEAST_COSINE = -0.1;
const MOST_STEPS_ASIDE = 3;
/** Those are kept where they close this many times as much of the outline as they add. */
const LEAST_CLOSING = 1.2;

export interface Patch {
  normal: Float32Array;
  triangles: number[];
  /** Of the triangles that face its way. */
  area: number;
}

/** Cuts a surface into patches that are nearly flat. A triangle faces the way of one at most. */
export class PatchGrower {
  private readonly isTaken: Uint8Array;
  /** For each triangle, the seed of the last patch that reached it, and how far it lay from one that faces its way. */
  private readonly seeds: Int32Array;
  private readonly stepsAside: Uint8Array;

  /** `reach` is how far a patch may stray to either side of its seed, in model units. */
  constructor(
    private readonly surface: Surface,
    private readonly reach: number,
  ) {
    const count = surface.faces.areas.length;
    this.isTaken = new Uint8Array(count);
    this.seeds = new Int32Array(count).fill(-1);
    this.stepsAside = new Uint8Array(count);
  }

  /** The patches in one plane that are found from a seed; none when an earlier patch has it. */
  grow(seed: number): Patch[] {
    if (this.isTaken[seed]) return [];
    const { normals, areas } = this.surface.faces;
    const normal = normals.subarray(seed * 3, seed * 3 + 3);
    const isFacing = (triangle: number): boolean => this.stepsAside[triangle] === 0;
    const reached = this.flood(seed, normal);
    const bridges = this.splitApart(reached.filter((triangle) => !isFacing(triangle)));
    const kept = [...reached.filter(isFacing), ...bridges.filter((bridge) => this.closesOutline(bridge, seed)).flat()];
    return this.splitApart(kept).map((triangles) => ({
      normal,
      triangles,
      area: triangles.filter(isFacing).reduce((sum, triangle) => sum + areas[triangle], 0),
    }));
  }

  private flood(seed: number, normal: Float32Array): number[] {
    const { surface, seeds, stepsAside, isTaken } = this;
    const { vertices, points } = surface;
    const height = dot(normal, vertices, points[seed * 3]);
    const isNear = (corner: number): boolean => Math.abs(dot(normal, vertices, points[corner]) - height) <= this.reach;
    const reached = [seed];
    seeds[seed] = seed;
    stepsAside[seed] = 0;
    isTaken[seed] = 1;
    for (const triangle of reached) {
      for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
        const next = surface.triangleAcross(edge);
        if (next < 0 || seeds[next] === seed) continue;
        const cosine = dot(normal, surface.faces.normals, next * 3);
        const steps = cosine > FACING_COSINE && !isTaken[next] ? 0 : stepsAside[triangle] + 1;
        if (cosine < LEAST_COSINE || steps > MOST_STEPS_ASIDE) continue;
        if (!(isNear(next * 3) && isNear(next * 3 + 1) && isNear(next * 3 + 2))) continue;
        seeds[next] = seed;
        stepsAside[next] = steps;
        if (steps === 0) isTaken[next] = 1;
        reached.push(next);
      }
    }
    return reached;
  }

  /** Into the groups that hang together. */
  private splitApart(triangles: number[]): number[][] {
    const left = new Set(triangles);
    const groups: number[][] = [];
    for (const first of left) {
      const group = [first];
      left.delete(first);
      for (const triangle of group) {
        for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
          if (left.delete(this.surface.triangleAcross(edge))) group.push(this.surface.triangleAcross(edge));
        }
      }
      groups.push(group);
    }
    return groups;
  }

  private closesOutline(bridge: number[], seed: number): boolean {
    const { surface, seeds, stepsAside } = this;
    let [closed, added] = [0, 0];
    for (const triangle of bridge) {
      for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
        const next = surface.triangleAcross(edge);
        if (next < 0 || seeds[next] !== seed) added += surface.lengthOf(edge);
        else if (stepsAside[next] === 0) closed += surface.lengthOf(edge);
      }
    }
    return closed > added * LEAST_CLOSING;
  }
}

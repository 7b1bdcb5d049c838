import type { Bake } from './bake';
import { chainOf, type Level, type LevelTree } from './level-tree';
import type { SourceMaterial } from './source-model';

// Costs are in triangles.
/** Of one more material. Copies share their draws, so it is small. */
const DRAW_COST = 2;
/** Of a blended triangle, which is sorted, hides nothing and is often drawn twice. */
const BLENDED_COST = 3;
/** Of a pixel, beyond what plain shading takes. An impostor reads several views, and shades its empty corners too. */
const PIXEL_COSTS: Record<Bake['kind'], number> = { proxy: 0.002, impostor: 0.12 };

/** A bake pays when drawing it costs at most this share of the level before. */
export const PAYING_SHARE = 0.6;

/** What drawing the levels of a model with these materials costs. */
export class Costs {
  constructor(private readonly materials: readonly SourceMaterial[]) {}

  /** Of a level, while its region is `sizePx` across. */
  of({ primitives, bake }: Pick<Level, 'primitives' | 'bake'>, sizePx: number): number {
    const weightOf = (material: number): number => (this.materials[material].blended ? BLENDED_COST : 1);
    const cost = primitives.reduce(
      (sum, { indices, material }) => sum + DRAW_COST + (weightOf(material) * indices.length) / 3,
      0,
    );
    return bake ? cost + costOfBake(bake.kind, bake.kind === 'proxy' ? bake.indices.length / 3 : 2, sizePx) : cost;
  }

  /** Of a region, when `error` is allowed. */
  at(tree: LevelTree, error: number, withBakes: boolean): number {
    const level = chainOf(tree.levels, withBakes).findLast((level) => level.error <= error);
    if (level) return this.of(level, (2 * tree.radius) / error);
    return tree.children.reduce((sum, child) => sum + this.at(child, error, withBakes), 0);
  }
}

export function costOfBake(kind: Bake['kind'], triangles: number, sizePx: number): number {
  return DRAW_COST + triangles + PIXEL_COSTS[kind] * sizePx * sizePx;
}

const MOST_TEXELS = 3_000_000;
/** Small models come in thousands and huge ones alone, so each triangle saved buys more texels in a larger model. */
const TEXELS_PER_TRIANGLE: Record<Bake['kind'], (savedCost: number) => number> = {
  proxy: (savedCost) => Math.max(22, savedCost / 1500),
  impostor: (savedCost) => (savedCost < 1500 ? 160 : 450),
};

/** The texels that a bake is worth when it saves this much over the mesh levels. */
export function affordableTexels(kind: Bake['kind'], savedCost: number): number {
  return Math.min(MOST_TEXELS, TEXELS_PER_TRIANGLE[kind](savedCost) * savedCost);
}

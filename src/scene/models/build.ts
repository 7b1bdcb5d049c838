import type { Bake } from '../../levels/bake';
import type { LevelTree } from '../../levels/level-tree';
import type { Primitive } from '../../levels/source-model';
import type { BakedShape } from '../../render/baked/baked-shapes';
import { Shape } from '../../render/shape';

/** What a build was made from, beside the model's triangles. */
export interface Origin {
  /** Stands for the materials and the recipe. Null when its bakes, if any, serve nobody. */
  readonly paintKey: number | null;
  /** The parts that were left out. */
  readonly omitted: ReadonlySet<number>;
  /** False for the source as it is, and for an impostor alone. */
  readonly hasLevels: boolean;
}

/** One tree of levels for a model, and the shapes that draw it. */
export class Build {
  /** Null until it is finished. */
  tree: LevelTree | null = null;
  /** Stops the work, if it is still under way. */
  cancel: (() => void) | null = null;
  readonly bakes = new Map<Bake, BakedShape>();
  private readonly shapes = new Map<Primitive, Shape[]>();
  private readonly parts = new Map<LevelTree, Set<number>>();

  constructor(readonly origin: Origin) {}

  get bytes(): number {
    let bytes = 0;
    this.shapes.forEach((shapes) => (bytes += (shapes[0]?.bytes ?? 0) + (shapes[1]?.bytes ?? 0)));
    return bytes;
  }

  shapeOf(primitive: Primitive, withParts: boolean): Shape {
    let shapes = this.shapes.get(primitive);
    if (!shapes) this.shapes.set(primitive, (shapes = []));
    return (shapes[Number(withParts)] ??= new Shape(primitive, withParts ? primitive.parts : null));
  }

  /** The parts that lie in a region. Null when it does not say, as an impostor alone does not. */
  partsOf(region: LevelTree): ReadonlySet<number> | null {
    if (region.children.length === 0 && region.levels[0].bake) return null;
    let parts = this.parts.get(region);
    if (parts) return parts;
    this.parts.set(region, (parts = new Set()));
    for (const child of region.children) for (const part of this.partsOf(child)!) parts.add(part);
    for (const primitive of region.children.length === 0 ? region.levels[0].primitives : []) {
      for (let at = 0, last = -1; at < primitive.parts.length; at++) {
        if (primitive.parts[at] !== last) parts.add((last = primitive.parts[at]));
      }
    }
    return parts;
  }

  dispose(): void {
    this.cancel?.();
    for (const shape of [...[...this.shapes.values()].flat(), ...this.bakes.values()]) shape.dispose();
  }
}

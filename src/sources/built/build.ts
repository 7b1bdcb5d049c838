import type { Box } from '../../core/box';
import type { Bake } from '../../levels/bake';
import type { Level, LevelTree } from '../../levels/level-tree';
import { sumTriangles, type Primitive } from '../../levels/source-model';
import type { BakedShape } from '../../render/baked/baked-shapes';
import { Shape } from '../../render/shape';
import type { SourceRegion } from '../level-source';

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
  root: SourceRegion | null = null;
  /** Stops the work, if it is still under way. */
  cancel: (() => void) | null = null;
  readonly bakes = new Map<Bake, BakedShape>();
  /** Of its shapes, and those that styles have made of them. */
  readonly weight = { bytes: 0 };
  private readonly shapes = new Map<Primitive, Shape>();

  constructor(
    readonly origin: Origin,
    private readonly isLines = false,
  ) {}

  /** Every build of a model has the source's bounds, so that its copies need not be placed again. */
  adopt(tree: LevelTree, { bounds, radius, triangles }: { bounds: Box; radius: number; triangles: number }): void {
    this.root = new BuiltRegion({ ...tree, bounds, radius }, { regionCount: 0 }, this.isLines ? 0 : triangles);
  }

  shapeOf(primitive: Primitive): Shape {
    if (!this.shapes.has(primitive))
      this.weight.bytes += this.shapes
        .set(primitive, new Shape(this.isLines ? { ...primitive, isLines: true } : primitive))
        .get(primitive)!.bytes;
    return this.shapes.get(primitive)!;
  }

  dispose(): void {
    this.cancel?.();
    for (const shape of [...this.shapes.values(), ...this.bakes.values()]) shape.dispose();
  }
}

class BuiltRegion implements SourceRegion {
  readonly index: number;
  readonly bounds: Box;
  readonly radius: number;
  readonly levels: Level[];
  readonly children: BuiltRegion[];
  readonly sourceTriangles: number;
  private parts: Set<number> | undefined;

  constructor(
    tree: LevelTree,
    readonly frame: { regionCount: number },
    leafTriangles?: number,
  ) {
    this.index = frame.regionCount++;
    ({ bounds: this.bounds, radius: this.radius, levels: this.levels } = tree);
    this.children = tree.children.map((child) => new BuiltRegion(child, frame));
    const childTriangles = this.children.reduce((sum, child) => sum + child.sourceTriangles, 0);
    this.sourceTriangles = childTriangles || (leafTriangles ?? sumTriangles(tree.levels[0].primitives));
  }

  findParts(sorted: Uint32Array): number[] {
    return Array.from(sorted).filter((part) => this.holds(part));
  }

  /** An impostor alone does not say, and so holds all. */
  private holds(part: number): boolean {
    if (this.children.length > 0) return this.children.some((child) => child.holds(part));
    const [{ bake, primitives }] = this.levels;
    return !!bake || (this.parts ??= listParts(primitives)).has(part);
  }
}

function listParts(primitives: readonly Primitive[]): Set<number> {
  const found = new Set<number>();
  for (const { parts } of primitives)
    for (let at = 0; at < parts.length; at++) if (parts[at] !== parts[at - 1]) found.add(parts[at]);
  return found;
}

import type { Hierarchy, Region } from '../../core/region';
import { filterParts } from '../../levels/filter-parts';
import { chainOf, type Level, type LevelTree } from '../../levels/level-tree';
import { sumTriangles, type Primitive } from '../../levels/source-model';
import { createDrawLevel, Draw, LazyLevel, type DrawLevel } from '../../render/draw';
import type { Finish } from '../../render/finish';
import type { SharedMap } from '../../render/maps/shared-map';
import { Shape } from '../../render/shape';
import type { Build } from './build';
import { clusterLevel } from './cluster-level';
import type { Dress } from './dress';
import type { Library } from './library';
import type { Model } from './model';

const CHILDREN = createDrawLevel('regions', []);

/** A build in one set of materials, as selection walks it. All who want the same share it, and so share its draws. */
export class Look {
  readonly hierarchy: Hierarchy<DrawLevel>;
  private readonly draws: Draw[] = [];
  private readonly cutShapes: Shape[] = [];
  private readonly finishes = new Map<string, Finish>();
  /** The opacity of each part that is not drawn as the build has it. */
  private readonly cuts: Map<number, number>;
  /** That of the whole, then the others among the cuts. */
  private readonly opacities: number[];
  private readonly maps: SharedMap[];
  private regionCount = 0;

  constructor(
    private readonly model: Model,
    private readonly build: Build,
    private readonly dress: Dress,
    options: { withBakes: boolean; provisional: boolean },
    private readonly library: Library,
  ) {
    model.builds.retain(build);
    this.cuts = new Map(dress.partOpacities);
    for (const part of dress.omitted) if (!build.origin.omitted.has(part)) this.cuts.set(part, 0);
    // Now, while the materials still are what the key says.
    this.opacities = [...new Set([dress.opacity ?? 1, ...this.cuts.values()])];
    for (const opacity of this.opacities) this.makeFinishes(opacity);
    this.maps = [...new Set([...this.finishes.values()].flatMap(({ maps }) => maps))];
    // Every build of a model has the source's bounds, so that its copies need not be placed again.
    const root = { ...this.toRegion(build.tree!, options.withBakes), bounds: model.bounds, radius: model.radius };
    const { regionCount } = this;
    this.hierarchy = { root, regionCount, metric: 'error', standIns: null, provisional: options.provisional };
  }

  dispose(): void {
    for (const thing of [...this.draws, ...this.cutShapes]) thing.dispose();
    for (const finish of this.finishes.values()) this.library.finishes.release(finish);
    this.library.releaseBuild(this.model, this.build);
  }

  private makeFinishes(opacity: number): void {
    const { slots, emissive, palette } = this.dress;
    slots.forEach(({ material }, slot) => {
      const finish = this.library.acquireFinish(material, { emissive, palette, opacity });
      this.finishes.set(`${slot} ${opacity}`, finish);
    });
  }

  private toRegion(tree: LevelTree, withBakes: boolean): Region<DrawLevel> {
    const index = this.regionCount++;
    const isCut = this.holdsAny(tree, this.cuts);
    const chain = chainOf(tree.levels, withBakes && !isCut && !this.holdsAny(tree, this.dress.paintedParts));
    const children = tree.children.map((child) => this.toRegion(child, withBakes));
    const thresholds = chain.map(({ error }) => error);
    const shadowThresholds = chain.map(({ error, shapeError = error }) => shapeError);
    const levels = chain.map((level) =>
      isCut
        ? new LazyLevel(level.kind, () => this.cutLevel(level, tree))
        : clusterLevel(level, this.toDraws(level), tree.bounds, withBakes),
    );
    const hollow = chain.map(({ bake }) => !!bake && this.build.origin.hasLevels);
    if (children.length > 0) {
      hollow.unshift(false);
      thresholds.unshift(0);
      shadowThresholds.unshift(0);
      levels.unshift(CHILDREN);
    }
    const sourceTriangles =
      children.length > 0
        ? children.reduce((sum, child) => sum + child.sourceTriangles, 0)
        : index === 0
          ? this.model.triangles
          : sumTriangles(chain[0].primitives);
    const { bounds, radius } = tree;
    return { index, bounds, radius, thresholds, shadowThresholds, levels, hollow, children, sourceTriangles };
  }

  private holdsAny(tree: LevelTree, parts: ReadonlySet<number> | ReadonlyMap<number, number> | undefined): boolean {
    if (!parts?.size) return false;
    const held = this.build.partsOf(tree);
    if (!held) return true;
    const [few, many] = held.size < parts.size ? [held, parts] : [parts, held];
    for (const part of few.keys()) if (many.has(part)) return true;
    return false;
  }

  private toDraws({ primitives, bake }: Level): Draw[] {
    const { slots, palette } = this.dress;
    const draws = primitives.flatMap((primitive) => this.draw(this.build.shapeOf(primitive, !!palette), primitive));
    if (!bake) return draws;
    const { shape, finish, poolable } = this.build.bakes.get(bake)!;
    const casts = slots.some((slot) => slot.castShadow);
    const receives = slots.some((slot) => slot.receiveShadow);
    // A bake's colour comes after those of the slots.
    const baked = new Draw(shape, finish, slots.length, casts, receives, poolable);
    baked.bakedMaps = this.maps;
    this.draws.push(baked);
    return [...draws, baked];
  }

  /** Its walls may have lost triangles, and so no longer hold. */
  private cutLevel(level: Level, { bounds }: LevelTree): DrawLevel {
    const draws = level.primitives.flatMap((primitive) => this.cut(primitive));
    return clusterLevel({ ...level, walls: undefined }, draws, bounds, false);
  }

  /** One draw for each opacity that the primitive's parts have. */
  private cut(primitive: Primitive): Draw[] {
    const withParts = !!this.dress.palette;
    return this.opacities.flatMap((opacity) => {
      const kept =
        opacity > 0 && filterParts(primitive, (part) => (this.cuts.get(part) ?? this.opacities[0]) === opacity);
      if (!kept || kept.indices.length === 0) return [];
      if (kept === primitive) return this.draw(this.build.shapeOf(primitive, withParts), primitive, opacity);
      this.cutShapes.push(new Shape(kept, withParts ? kept.parts : null));
      return this.draw(this.cutShapes.at(-1)!, primitive, opacity);
    });
  }

  private draw(shape: Shape, { material: slot }: Primitive, opacity = this.opacities[0]): Draw[] {
    const { castShadow, receiveShadow } = this.dress.slots[slot];
    this.draws.push(new Draw(shape, this.finishes.get(`${slot} ${opacity}`)!, slot, castShadow, receiveShadow));
    return this.draws.slice(-1);
  }
}

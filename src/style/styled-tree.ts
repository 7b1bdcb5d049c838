import type { Box } from '../core/box';
import { Hasher, identityOf } from '../core/hasher';
import type { Hierarchy, Region, Supply } from '../core/region';
import { SharedPool } from '../core/shared-pool';
import { chainOf } from '../levels/level-tree';
import type { DrawLevel } from '../render/draw';
import type { MeshMaterials } from '../render/mesh-materials';
import type { LevelSource, PartHolder, SourceLevel, SourceRegion } from '../sources/level-source';
import { toRegionStyle, UNSTYLED, type RegionStyle } from './part-style-table';
import { NO_DRAWS, StyledLevel, type ModelStyle, type Styling } from './styled-level';

/** A world's trees. All who want a source in the same style share one, and so share its draws. */
export class StyledTrees extends SharedPool<number, StyledTree> {
  constructor(private readonly materials: MeshMaterials) {
    super();
  }

  /** Call again when parts have been restyled. */
  acquireFor(source: LevelSource, style: ModelStyle): StyledTree {
    const { emissive, opacity, hasOneColor, replacesColor, parts } = style;
    const key = new Hasher()
      .add(identityOf(source))
      .addAll(emissive?.toArray() ?? [])
      .add(opacity)
      .add(+hasOneColor)
      .add(+replacesColor);
    key.add(parts ? identityOf(parts) : 0);
    return this.acquire(key.digest(), () => new StyledTree(source, style, this.materials)).followStyles();
  }
}

/** A source in one style, as selection walks it. Its regions are made as they are reached. */
export class StyledTree implements Styling {
  readonly isOpaque: boolean;
  private readonly hierarchies = new Map<SourceRegion, Hierarchy<DrawLevel>>();
  private readonly levels = new Map<object, StyledLevel>();
  private regionStyles = new WeakMap<PartHolder, RegionStyle>();
  private seenVersion = -1;

  constructor(
    readonly source: LevelSource,
    readonly style: ModelStyle,
    readonly materials: MeshMaterials,
  ) {
    this.isOpaque = source.hasBakes && !style.emissive && style.opacity === 1 && !style.hasOneColor;
  }

  /** From the source's root, or from the first region of an inner frame. */
  hierarchyOf(first = this.source.root): Hierarchy<DrawLevel> {
    if (!this.hierarchies.has(first)) {
      this.hierarchies.set(first, {
        root: new StyledRegion(first, this),
        get regionCount() {
          return first.frame.regionCount;
        },
        metric: 'error',
        fallbacks: null,
        provisional: this.source.isProvisional,
      });
    }
    return this.hierarchies.get(first)!;
  }

  styleOf(region: PartHolder): RegionStyle {
    let style = this.regionStyles.get(region);
    if (style) return style;
    const { isPainted, opacities } = this.style.parts?.describe(region) ?? UNSTYLED;
    const lost = region.findParts(this.source.lostParts).map((part) => [part, 0] as const);
    this.regionStyles.set(region, (style = toRegionStyle(isPainted, [...opacities, ...lost])));
    return style;
  }

  /** A bake holds the model as it was built. */
  readonly allowsBakes = (region: PartHolder): boolean => this.isOpaque && this.styleOf(region) === UNSTYLED;

  levelOf(level: SourceLevel, region: SourceRegion): StyledLevel {
    const key = level.tile ?? level;
    if (!this.levels.has(key)) this.levels.set(key, new StyledLevel(level, region, this));
    return this.levels.get(key)!;
  }

  /** Only the levels of regions whose parts have changed are made again. */
  followStyles(): this {
    const version = this.style.parts?.version ?? -1;
    if (version === this.seenVersion) return this;
    this.seenVersion = version;
    this.regionStyles = new WeakMap();
    for (const level of this.levels.values()) level.followStyles();
    // With a supply, regions list all their levels whatever the style.
    if (!this.source.createSupply) this.hierarchies.clear();
    return this;
  }

  dispose(): void {
    for (const level of this.levels.values()) level.forget();
  }
}

export class StyledRegion implements Region<DrawLevel> {
  readonly index: number;
  readonly bounds: Readonly<Box>;
  readonly sourceTriangles: number;
  readonly supply: Supply | undefined;
  readonly thresholds: number[];
  readonly shadowThresholds: number[];
  readonly levels: DrawLevel[];
  readonly hollow: boolean[];
  private madeChildren: StyledRegion[] = [];

  constructor(
    readonly source: SourceRegion,
    readonly tree: StyledTree,
  ) {
    ({ index: this.index, bounds: this.bounds, sourceTriangles: this.sourceTriangles } = source);
    this.supply = tree.source.createSupply?.(source, tree.allowsBakes);
    // A level that the style rules out may have to serve until another has come, and a lone one is all there is.
    const listsAll = this.supply || (source.levels.length === 1 && source.children.length === 0);
    const chain = listsAll ? source.levels : chainOf(source.levels, tree.allowsBakes(source));
    const own: (SourceLevel | null)[] =
      source.children.length > 0 || chain.length === 0 ? [null, ...chain] : [...chain];
    this.thresholds = own.map((level) => level?.error ?? 0);
    this.shadowThresholds = own.map((level) => level?.shapeError ?? level?.error ?? 0);
    this.levels = own.map((level) => (level ? tree.levelOf(level, source) : NO_DRAWS));
    this.hollow = this.levels.map(({ kind }, at) => at > 0 && (kind === 'proxy' || kind === 'impostor'));
  }

  get radius(): number {
    return this.source.radius;
  }

  get children(): StyledRegion[] {
    const { children } = this.source;
    if (this.madeChildren.length < children.length)
      this.madeChildren = children.map((child) => new StyledRegion(child, this.tree));
    return this.madeChildren;
  }
}

import type { Color } from 'three';
import { identityOf } from '../../core/hasher';
import type { Hierarchy } from '../../core/region';
import { SharedPool } from '../../core/shared-pool';
import type { DrawLevel } from '../../render/draw';
import { CopiedFinish, type Finish } from '../../render/finish';
import type { TileMaterial } from '../../stream/tile-materials';
import type { Tile } from '../../stream/tile';
import type { LevelContent } from './level-content';
import { PortalRegion } from './portal-region';
import { StreamedLevel } from './streamed-level';
import { StreamedRegion } from './streamed-region';
import type { TileStyles } from './tile-styles';
import type { Node, Tileset } from './tileset';

export interface TileDress {
  emissive: Color | undefined;
  opacity: number;
  /** True when one colour replaces those of all materials. It is the crowd's first. */
  isColored: boolean;
  /** Null while no part has a style. */
  parts: TileStyles | null;
}

/** A tileset in one style, as selection walks it. Its regions are made as they are reached. */
export class TileLook {
  readonly hierarchy: Hierarchy<DrawLevel>;
  private readonly frames = new Map<Node, Hierarchy<DrawLevel>>();
  private readonly levels = new Map<Tile, StreamedLevel>();
  private readonly finishes = new SharedPool<string, Finish>();

  private constructor(
    readonly tileset: Tileset,
    readonly dress: TileDress,
  ) {
    this.hierarchy = toHierarchy(this.regionOf(tileset.root), tileset.root.outerFrame);
  }

  /** To be released from `tileset.looks`. */
  static acquire(tileset: Tileset, dress: TileDress): TileLook {
    const { emissive, opacity, isColored, parts } = dress;
    const key = [emissive?.toArray(), opacity, isColored, parts && identityOf(parts)].join(' ');
    return tileset.looks.acquire(key, () => new TileLook(tileset, { ...dress, emissive: emissive?.clone() }));
  }

  /** A node as its parent's frame holds it. */
  regionOf(node: Node): PortalRegion | StreamedRegion {
    return node.frame === node.outerFrame ? new StreamedRegion(node, this) : new PortalRegion(node, this);
  }

  /** The tree in a node's own frame. */
  frameOf(node: Node): Hierarchy<DrawLevel> {
    if (!this.frames.has(node)) this.frames.set(node, toHierarchy(new StreamedRegion(node, this), node.frame));
    return this.frames.get(node)!;
  }

  levelOf(node: Node, level: number): StreamedLevel {
    const tile: Tile<LevelContent> = node.tiles[level];
    if (!this.levels.has(tile))
      this.levels.set(tile, new StreamedLevel(node.record.levels[level].kind, tile, node, this));
    return this.levels.get(tile)!;
  }

  /** A bake holds the colours as they were built. A styled copy is drawn in another look. */
  allowsBakes(node: Node): boolean {
    const { emissive, opacity, isColored, parts } = this.dress;
    if (this.tileset.materials.mayBeChanged) return false;
    return !emissive && opacity === 1 && !isColored && (node.copies !== null || !parts?.of(node).isStyled);
  }

  acquireFinish({ material }: TileMaterial, opacity: number, isPainted: boolean): Finish {
    const { emissive, parts } = this.dress;
    const palette = isPainted ? parts!.palette : undefined;
    const key = [identityOf(material), opacity, isPainted].join();
    return this.finishes.acquire(key, () => new CopiedFinish(material, { emissive, opacity, palette }));
  }

  releaseFinishes(finishes: readonly Finish[]): void {
    for (const finish of finishes) this.finishes.release(finish);
    this.finishes.sweep();
  }

  /** Call between renders, when parts have been hidden, shown or painted. */
  followStyles(): void {
    for (const level of this.levels.values()) level.followStyles();
  }

  dispose(): void {
    for (const level of this.levels.values()) level.forget();
  }
}

function toHierarchy(root: Hierarchy<DrawLevel>['root'], frame: Node['frame']): Hierarchy<DrawLevel> {
  return {
    root,
    // It grows as nested indexes arrive.
    get regionCount() {
      return frame.regionCount;
    },
    metric: 'error',
    standIns: null,
    provisional: false,
  };
}

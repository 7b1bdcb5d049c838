import { boxRadius, emptyBox, growBox, type Box } from '../../core/box';
import type { Region, Supply } from '../../core/region';
import type { View } from '../../core/view';
import type { DrawLevel } from '../../render/draw';
import { shiftBox } from './sight';
import { NO_DRAWS } from './streamed-level';
import type { Streamer } from './streamer';
import type { TileLook } from './tile-look';
import type { Node } from './tileset';

/** A region of a tileset in its own frame. Of a repeated one, it is one copy. */
export class StreamedRegion implements Region<DrawLevel>, Supply {
  readonly index: number;
  readonly bounds: Box;
  radius: number;
  readonly thresholds: number[];
  readonly levels: DrawLevel[];
  readonly hollow: boolean[];
  readonly sourceTriangles: number;
  readonly supply: Supply = this;
  /** The number of its finest tile's level: 1 when level 0 stands for children. */
  readonly firstTile: number;
  private madeChildren: Region<DrawLevel>[] = [];
  private readonly streamer: Streamer;

  constructor(
    readonly node: Node,
    readonly look: TileLook,
  ) {
    const { record, frame, tiles, copies } = node;
    const isInner = frame !== node.outerFrame;
    this.index = isInner ? 0 : node.index;
    this.bounds = copies ? emptyBox() : shiftBox(record.bounds, frame.origin);
    this.radius = record.radius;
    // Those of an inner frame are counted with the whole.
    this.sourceTriangles = isInner ? 0 : record.sourceTriangles;
    this.firstTile = node.children.length > 0 || tiles.length === 0 ? 1 : 0;
    const scale = copies?.content?.mostScale || 1;
    this.thresholds = [...(this.firstTile ? [0] : []), ...record.levels.map(({ error }) => error / scale)];
    this.levels = [...(this.firstTile ? [NO_DRAWS] : []), ...tiles.map((_tile, level) => look.levelOf(node, level))];
    this.hollow = this.levels.map(({ kind }) => kind === 'proxy' || kind === 'impostor');
    this.streamer = look.tileset.streamer;
  }

  get children(): Region<DrawLevel>[] {
    const { children } = this.node;
    if (this.madeChildren.length < children.length)
      this.madeChildren = children.map((node) => this.look.regionOf(node));
    return this.madeChildren;
  }

  get errorScale(): number {
    return this.streamer.errorScale;
  }

  /** The index gives no bounds for one copy, so they are those of the levels seen so far. Tells whether they grew. */
  growBounds(): boolean {
    const { bounds, node, radius } = this;
    for (let at = 0; at < node.tiles.length; at++) {
      const { content } = node.tiles[at];
      if (content) growBox(bounds, content.bounds);
    }
    this.radius = boxRadius(bounds);
    return this.radius !== radius;
  }

  usableLevel(level: number): number {
    const { node, firstTile, levels } = this;
    const withBakes = this.look.allowsBakes(node);
    for (let at = level; at >= firstTile; at--) if (node.isUsable(at - firstTile, withBakes)) return at;
    for (let at = level + 1; firstTile === 0 && at < levels.length; at++) if (node.isUsable(at, withBakes)) return at;
    return 0;
  }

  isLoaded(level: number): boolean {
    return level >= this.firstTile && this.node.tiles[level - this.firstTile].content !== null;
  }

  canDraw(level: number, id: number, view: View): boolean {
    if (level >= this.firstTile) return this.isLoaded(level);
    return this.node.canSplit(this.streamer.sight.aim(this.node, id, view).sees);
  }

  standIn(wanted: number, id: number, view: View, distance: number): number {
    if (this.canDraw(wanted, id, view)) return wanted;
    const { survey } = this.streamer;
    // A survey stops at the region that lacks, whatever finer ones stand in for it.
    const level = this.findStandIn(wanted, !survey.isRunning && wanted > 0 && this.canDraw(0, id, view));
    if (level >= this.firstTile || this.children.length === 0) survey.noteLack(this, id, wanted, level, distance);
    else survey.hasSeenLack = true;
    return level;
  }

  guestsOf(): null {
    return null;
  }

  /** A finer level is right, and so comes before a coarser one. A bake in the wrong style is better than a hole. */
  private findStandIn(wanted: number, maySplit: boolean): number {
    const { node, firstTile, levels } = this;
    const withBakes = this.look.allowsBakes(node);
    const serves = (level: number): boolean =>
      this.isLoaded(level) && (withBakes || !node.record.levels[level - firstTile].bake);
    for (let level = wanted - 1; level >= firstTile; level--) if (serves(level)) return level;
    if (maySplit) return 0;
    for (let level = wanted + 1; level < levels.length; level++) if (serves(level)) return level;
    const { cover } = node;
    return cover ? firstTile + node.tiles.indexOf(cover) : this.usableLevel(levels.length - 1);
  }
}

import { boxRadius, emptyBox, growBox, type Box } from '../../core/box';
import type { SourceLevel, SourceRegion } from '../level-source';
import { shiftBox } from './sight';
import type { Tile } from './tile';
import type { TileLevelContent } from './tile-level';
import type { Frame, TileNode } from './tile-node';

export interface StreamedLevel extends SourceLevel {
  readonly tile: Tile<TileLevelContent>;
}

/**
 * A region of a tileset in one frame. One with a frame of its own is there twice: in its parent's frame with no levels,
 * and as `inner`, which of a repeated region is one copy.
 */
export class StreamedRegion implements SourceRegion {
  readonly index: number;
  readonly bounds: Box;
  radius: number;
  readonly sourceTriangles: number;
  readonly hasOwnFrame: boolean;
  readonly levels: StreamedLevel[];
  private madeChildren: StreamedRegion[] = [];
  private madeInner: StreamedRegion | undefined;

  constructor(
    readonly node: TileNode,
    readonly frame: Frame = node.outerFrame,
  ) {
    const { record, tiles, copies } = node;
    const isInner = frame !== node.outerFrame;
    this.hasOwnFrame = frame !== node.frame;
    this.index = isInner ? 0 : node.index;
    this.bounds = isInner && copies ? emptyBox() : shiftBox(record.bounds, frame.origin);
    this.radius = record.radius;
    // Those of an inner frame are counted with the whole.
    this.sourceTriangles = isInner ? 0 : record.sourceTriangles;
    const scale = copies?.content?.mostScale || 1;
    const levels = this.hasOwnFrame ? [] : record.levels;
    this.levels = levels.map(({ kind, error, spare }, at) => ({ kind, error: error / scale, spare, tile: tiles[at] }));
  }

  get children(): StreamedRegion[] {
    const { children } = this.node;
    if (!this.hasOwnFrame && this.madeChildren.length < children.length)
      this.madeChildren = children.map((node) => new StreamedRegion(node));
    return this.madeChildren;
  }

  /** Its list of copies, if it has one, must have loaded. */
  get inner(): StreamedRegion {
    return (this.madeInner ??= new StreamedRegion(this.node, this.node.frame));
  }

  findParts(sorted: Uint32Array): number[] {
    return this.node.findParts(sorted);
  }

  /** The index gives no bounds for one copy, so they are those of the levels seen so far. */
  growBounds(): void {
    const { bounds, levels } = this;
    for (let at = 0; at < levels.length; at++) {
      const { content } = levels[at].tile;
      if (content) growBox(bounds, content.bounds);
    }
    this.radius = boxRadius(bounds);
  }
}

import type { Box } from '../../core/box';
import type { Region, Supply } from '../../core/region';
import type { View } from '../../core/view';
import type { DrawLevel } from '../../render/draw';
import type { PlacedTiles } from './placed-tiles';
import { shiftBox } from './sight';
import { NO_DRAWS } from './streamed-level';
import type { TileLook } from './tile-look';
import type { Node } from './tileset';

/** Where a region has a frame of its own: selection goes on in placements of that frame, one for each copy. */
export class PortalRegion implements Region<DrawLevel>, Supply {
  readonly index: number;
  readonly bounds: Box;
  readonly radius: number;
  readonly thresholds = [0];
  readonly levels = [NO_DRAWS];
  readonly children = [];
  readonly sourceTriangles: number;
  readonly supply: Supply = this;
  readonly errorScale = 1;

  constructor(
    readonly node: Node,
    readonly look: TileLook,
  ) {
    this.index = node.index;
    this.bounds = shiftBox(node.record.bounds, node.outerFrame.origin);
    this.radius = node.record.radius;
    this.sourceTriangles = node.record.sourceTriangles;
  }

  usableLevel(): number {
    return 0;
  }

  isLoaded(): boolean {
    return false;
  }

  canDraw(): boolean {
    return !this.node.copies || this.node.cover !== undefined;
  }

  standIn(_wanted: number, id: number, _view: View, distance: number): number {
    if (!this.canDraw()) this.look.tileset.streamer.survey.noteLack(this, id, 0, 0, distance);
    return 0;
  }

  guestsOf(id: number): readonly number[] | null {
    if (!this.canDraw()) return null;
    const { placements } = this.look.tileset.streamer.world.population;
    return (placements.owners[id]!.placed as PlacedTiles).guestsOf(this.node, placements.instances[id], this.look);
  }
}

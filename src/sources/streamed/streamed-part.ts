import type { PartRows } from './part-rows';
import { Need, Tile } from './tile';
import { PartContent } from './part-content';
import { PartSources } from './part-sources';
import type { Tileset } from './tileset';
import type { User } from '../../graph/user';

/** Of the memory budget, for the tiles that one part is cut from. */
const MOST_BUDGET_SHARE = 0.25;
/** As urgent as an error that fills the screen. */
const URGENCY = 1;

/** What an `<LODPart>` shows of a tileset. To the cache it is a tile, which is made from others once they are in. */
export class StreamedPart {
  private readonly rows: ReadonlySet<number>;
  private readonly sortedRows: Uint32Array;
  private readonly tile: Tile<PartContent>;
  private sources!: PartSources;

  constructor(
    id: string,
    readonly table: PartRows,
    private readonly tileset: Tileset,
    user: User,
  ) {
    this.rows = table.rowsOf(id);
    this.sortedRows = Uint32Array.from(this.rows).sort();
    const load = async (): Promise<PartContent> => {
      user.wake();
      return new PartContent(this.sources, this.rows, table.numbers, tileset.materials);
    };
    this.tile = new Tile([], { load, report: (error) => user.fail(error) });
    tileset.streamer.onPictureChange();
  }

  get content(): PartContent | null {
    return this.tile.content;
  }

  /** Call in each plan. */
  ask(): void {
    const { root, streamer } = this.tileset;
    const { cache, feeds } = streamer;
    if (!this.content) {
      this.sources = PartSources.find(root.node, this.sortedRows, MOST_BUDGET_SHARE * feeds.budgetBytes);
      const areIn = this.sources.tiles.every(({ content }) => content);
      // Once all are in, none may go before it has been made.
      for (const tile of this.sources.tiles) cache.need(tile, areIn ? Need.cover : Need.wanted, URGENCY);
      if (!areIn) return;
    }
    cache.need(this.tile, Need.cover, URGENCY);
  }

  dispose(): void {
    this.tileset.streamer.cache.free(this.tile);
  }
}

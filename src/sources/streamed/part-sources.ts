import type { Tile } from './tile';
import type { TileLevelContent } from './tile-level';
import type { TileNode } from './tile-node';

/** Of the tiles that one part is cut from. More would stall the page. */
const MOST_TRIANGLES = 500_000;

/** A mesh level of a region that holds some of a part. */
export interface PartSource {
  readonly node: TileNode;
  readonly tile: Tile<TileLevelContent>;
}

/** Regions that together hold all of a part. */
export class PartSources {
  readonly levels: PartSource[] = [];
  /** Their tiles, and the indexes and lists of copies that lead to them. */
  readonly tiles: Tile[] = [];
  /** False when some of the part is coarser than its source, or is missing. */
  isExact = true;
  private triangles = 0;
  /** The largest error among the levels that have finer ones. */
  private error = 0;

  /** Takes the coarsest levels whose error is under `limit`. `rows` are sorted. */
  private constructor(
    root: TileNode,
    private readonly rows: Uint32Array,
    private readonly limit: number,
  ) {
    this.visit(root);
  }

  /** The finest that fit, as far as the indexes that have loaded tell. */
  static find(root: TileNode, rows: Uint32Array, mostBytes: number): PartSources {
    let sources = new PartSources(root, rows, Infinity);
    while (sources.error > 0) {
      const finer = new PartSources(root, rows, sources.error / 2);
      if (finer.triangles > MOST_TRIANGLES || finer.bytes > mostBytes) break;
      sources = finer;
    }
    return sources;
  }

  private get bytes(): number {
    return [...new Set(this.tiles.flatMap(({ weights }) => weights))].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  private visit(node: TileNode): void {
    const { record, children, copies, nestedIndex } = node;
    const rowCount = node.findRows(this.rows).length;
    if (rowCount === 0) return;
    const list = copies ?? nestedIndex;
    if (list?.hasFailed) return void (this.isExact = false);
    if (list) this.tiles.push(list);

    const meshLevels = [...record.levels.keys()].filter((level) => node.isUsable(level, false));
    const fitting = meshLevels.findLast((level) => record.levels[level].error < this.limit);
    if (fitting === undefined && children.length > 0) return children.forEach((child) => this.visit(child));
    const level = fitting ?? meshLevels.at(0);
    if (level === undefined) return void (this.isExact &&= record.levels.length === 0);

    const { kind, error, triangles } = record.levels[level];
    this.levels.push({ node, tile: node.tiles[level] });
    this.tiles.push(node.tiles[level]);
    this.triangles += triangles * (record.copies ? Math.min(1, rowCount / record.copies.count) : 1);
    this.isExact &&= kind === 'source' || error === 0;
    if (level !== meshLevels[0] || children.length > 0) this.error = Math.max(this.error, error);
  }
}

import { Matrix4 } from 'three';
import { decodeCopies } from '../../formats/tileset/copies-file';
import type { PartTable, TileLevel } from '../../formats/tileset/format';
import { readIndex, type TilesetIndex } from '../../formats/tileset/read-index';
import { checkNesting } from './nesting';
import { Tile, type TileContent, type TileRequest, type Weight } from './tile';
import type { TileImages } from './tile-images';
import type { LevelLoader, TileLevelContent } from './tile-level';
import { TileNode, type CopiesContent, type TileMaker } from './tile-node';
import { TileError, type TileServer } from './tile-server';

/** A copy's row in its file, its placement and its place in a batch. */
const BYTES_PER_COPY = 256;

/** Makes a tile of each file of one tileset. */
export class TileFiles implements TileMaker {
  readonly tiles: Tile[] = [];
  /** Regions that have the same files share a tile. */
  private readonly levels = new Map<string, Tile<TileLevelContent>>();

  /** `rootUrl` is that of the top index, after redirects. */
  constructor(
    private readonly rootUrl: string,
    private readonly server: TileServer,
    private readonly loader: LevelLoader,
    private readonly images: TileImages,
    private readonly report: (error: Error) => void,
  ) {}

  level(level: TileLevel, { record }: TileNode): Tile<TileLevelContent> {
    const firstPart = record.copies ? 0 : record.firstPart;
    const key = `${level.mesh} ${level.bake} ${firstPart}`;
    if (!this.levels.has(key)) {
      const images = (level.images ?? []).map(({ uri, decodedBytes }) => this.images.weightOf(uri, decodedBytes));
      const weights = [{ bytes: level.decodedBytes }, ...images];
      this.levels.set(
        key,
        this.add(weights, (request) => this.loader.load(level, firstPart, request)),
      );
    }
    return this.levels.get(key)!;
  }

  copies({ record }: TileNode): Tile<CopiesContent> {
    const { uri, count } = record.copies!;
    const weights = [{ bytes: count * BYTES_PER_COPY }];
    return this.add(weights, ({ signal }) =>
      this.read(uri, signal, (bytes) => {
        const { matrices, parts } = decodeCopies(new Uint8Array(bytes));
        const matrix = new Matrix4();
        const mostScale = parts.reduce(
          (most, _part, at) => Math.max(most, matrix.fromArray(matrices, at * 16).getMaxScaleOnAxis()),
          0,
        );
        return { matrices, parts: parts.map((part) => part + record.firstPart), mostScale, weights, dispose() {} };
      }),
    );
  }

  /** An index weighs nothing, and so stays. */
  index(stub: TileNode): Tile {
    const url = stub.record.index!;
    return this.add([], ({ signal }) =>
      this.read(url, signal, (bytes) => {
        const above = [this.rootUrl.split('?')[0]];
        for (let node = stub.parent; node; node = node.parent) if (node.record.index) above.push(node.record.index);
        checkNesting(url, above);
        stub.children[0] ??= new TileNode(readIndexAt(parseJson(bytes), url).root, stub, this);
        return { weights: [], dispose() {} };
      }),
    );
  }

  readPartTable(url: string, signal: AbortSignal): Promise<PartTable> {
    return this.read(url, signal, (bytes) => {
      const table = parseJson(bytes) as PartTable;
      if (!Array.isArray(table.parts) || !table.parts.every(Boolean)) throw new Error('it is not a part table');
      return table;
    });
  }

  private add<Content extends TileContent>(
    weights: Weight[],
    load: (request: TileRequest) => Promise<Content>,
  ): Tile<Content> {
    const tile = new Tile(weights, { load, report: this.report });
    this.tiles.push(tile);
    return tile;
  }

  private async read<Result>(url: string, signal: AbortSignal, parse: (bytes: ArrayBuffer) => Result): Promise<Result> {
    try {
      return parse(await this.server.read(url, signal));
    } catch (error) {
      throw TileError.from(url, error);
    }
  }
}

export function readIndexAt(json: unknown, baseUrl: string): TilesetIndex {
  return readIndex(json, (uri) => new URL(uri, baseUrl).href);
}

function parseJson(bytes: ArrayBuffer): unknown {
  return JSON.parse(new TextDecoder().decode(bytes));
}

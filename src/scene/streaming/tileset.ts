import { Matrix4 } from 'three';
import { SharedPool } from '../../core/shared-pool';
import { decodeCopies } from '../../formats/tileset/copies-file';
import type { PartTable, TileLevel } from '../../formats/tileset/format';
import { readIndex, type TilesetIndex } from '../../formats/tileset/read-index';
import type { BakedShapes } from '../../render/baked/baked-shapes';
import { Decoders } from '../../stream/decoders';
import { nameOfUrl } from '../../stream/answer';
import type { TilesetFile } from '../../stream/model-loader';
import { checkNesting } from '../../stream/nesting';
import { PartRows } from '../../stream/part-rows';
import { Tile, type TileContent, type TileRequest, type Weight } from '../../stream/tile';
import { TileMaterials } from '../../stream/tile-materials';
import { TileNode, type CopiesContent, type TileMaker } from '../../stream/tile-node';
import { TileError, TileServer } from '../../stream/tile-server';
import type { Owner } from '../placing/owner';
import type { World } from '../world';
import { LevelContent } from './level-content';
import { PlacedTiles } from './placed-tiles';
import { Streamer } from './streamer';
import type { TileLook } from './tile-look';

export type Node = TileNode<LevelContent>;

/** A copy's row in its file, its placement and its place in a batch. */
const BYTES_PER_COPY = 256;

/** One of the command's tilesets, opened once for all the components that show it. */
export class Tileset implements TileMaker<LevelContent> {
  readonly root: Node;
  readonly server: TileServer;
  readonly materials: TileMaterials;
  readonly streamer: Streamer;
  readonly looks = new SharedPool<string, TileLook>();
  readonly users = new Set<PlacedTiles>();
  /** Null until it has loaded. It is empty when the tileset has none, or it has failed. */
  partTable: PartTable | null = null;
  private readonly partRows = new Map<string | undefined, PartRows>();
  /** Regions that have the same files share a tile. */
  private readonly levels = new Map<string, Tile<LevelContent>>();
  private readonly tiles: Tile[] = [];
  private readonly lifetime = new AbortController();

  /** Throws when the index is damaged or too new. */
  constructor(
    private readonly file: TilesetFile,
    readonly atlases: BakedShapes,
    world: World,
    reopen: () => Promise<void>,
  ) {
    this.server = new TileServer(file.url, world.options, reopen);
    this.server.noteIndex(file.bytes);
    this.materials = new TileMaterials(this.server, world.options, new Decoders(world.renderer));
    try {
      const { root, parts } = readIndexAt(file.json, file.baseUrl);
      this.root = new TileNode(root, null, this);
      if (parts) void this.loadPartTable(parts.uri);
      else this.partTable = { parts: [] };
    } catch (cause) {
      throw new Error(`r3f-lod: the tileset ${nameOfUrl(file.url)} is refused: ${(cause as Error).message}.`, {
        cause,
      });
    }
    this.streamer = Streamer.join(world, this);
  }

  place(owner: Owner): PlacedTiles {
    return new PlacedTiles(this, owner);
  }

  rowsFor(partKey: string | undefined): PartRows | null {
    if (this.partTable && !this.partRows.has(partKey))
      this.partRows.set(partKey, new PartRows(this.partTable, partKey));
    return this.partRows.get(partKey) ?? null;
  }

  level(level: TileLevel, { record }: Node): Tile<LevelContent> {
    const firstPart = record.copies ? 0 : record.firstPart;
    const key = `${level.mesh} ${level.bake} ${firstPart}`;
    if (!this.levels.has(key)) {
      const images = (level.images ?? []).map(({ uri, decodedBytes }) =>
        this.materials.images.weightOf(uri, decodedBytes),
      );
      const load = (request: TileRequest): Promise<LevelContent> => LevelContent.load(level, firstPart, this, request);
      this.levels.set(key, this.addTile([{ bytes: level.decodedBytes }, ...images], load));
    }
    return this.levels.get(key)!;
  }

  copies({ record }: Node): Tile<CopiesContent> {
    const { uri, count } = record.copies!;
    const weights = [{ bytes: count * BYTES_PER_COPY }];
    return this.addTile(weights, ({ signal }) =>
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
  index(stub: Node): Tile {
    const url = stub.record.index!;
    return this.addTile([], ({ signal }) =>
      this.read(url, signal, (bytes) => {
        const above = [this.file.baseUrl.split('?')[0]];
        for (let node = stub.parent; node; node = node.parent) if (node.record.index) above.push(node.record.index);
        checkNesting(url, above);
        stub.children[0] ??= new TileNode(readIndexAt(parseJson(bytes), url).root, stub, this);
        return { weights: [], dispose() {} };
      }),
    );
  }

  /** Frees what components have let go of. Call between renders. */
  sweep(): void {
    for (const user of this.users) user.sweep();
    this.looks.sweep();
  }

  dispose(): void {
    this.lifetime.abort();
    this.server.dispose();
    this.looks.sweep();
    for (const tile of this.tiles) this.streamer.cache.free(tile);
    this.materials.decoders.dispose();
    this.streamer.leave(this);
  }

  private addTile<Content extends TileContent>(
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

  private async loadPartTable(url: string): Promise<void> {
    const { signal } = this.lifetime;
    this.partTable = await this.read(url, signal, (bytes) => {
      const table = parseJson(bytes) as PartTable;
      if (!Array.isArray(table.parts) || !table.parts.every(Boolean)) throw new Error('it is not a part table');
      return table;
    }).catch((error: Error) => {
      if (!signal.aborted) this.report(error);
      return { parts: [] };
    });
    for (const { owner } of this.users) owner.wake();
    this.streamer.world.requestFrame();
  }

  /** Once to each handler, however many components share it. */
  private readonly report = (error: Error): void => {
    const handlers = new Set([...this.users].map(({ owner }) => owner.props.onError));
    for (const handler of handlers) this.streamer.world.report(error, handler);
  };
}

function readIndexAt(json: unknown, baseUrl: string): TilesetIndex {
  return readIndex(json, (uri) => new URL(uri, baseUrl).href);
}

function parseJson(bytes: ArrayBuffer): unknown {
  return JSON.parse(new TextDecoder().decode(bytes));
}

import type { Ray } from 'three';
import type { Supply } from '../../core/region';
import type { PartTable } from '../../formats/tileset/format';
import type { RayTarget } from '../../picking/ray-target';
import type { Backend } from '../../render/backend';
import { nameOfUrl } from '../files/answer';
import { Decoders } from '../files/decoders';
import type { ModelLoaderOptions, TilesetFile } from '../files/model-loader';
import {
  NO_PARTS,
  type LevelContent,
  type LevelSource,
  type PartHolder,
  type SourceLevel,
  type SourceRegion,
} from '../level-source';
import { PartRows } from './part-rows';
import { listRayTargets } from './ray-targets';
import { StreamedRegion, type StreamedLevel } from './streamed-region';
import type { Streamed, Streamer } from './streamer';
import { Need } from './tile';
import { readIndexAt, TileFiles } from './tile-files';
import { LevelLoader } from './tile-level';
import { TileMaterials } from './tile-materials';
import { TileNode } from './tile-node';
import { TileServer } from './tile-server';
import { TileSupply } from './tile-supply';

/** A component that shows a tileset. */
export interface TilesetUser extends Pick<Streamed, 'ask' | 'sweep'> {
  readonly onError: ((error: Error) => void) | undefined;
  wake(): void;
}

export interface TilesetListener {
  report(error: Error, handler: TilesetUser['onError']): void;
  /** The tileset has been built again. */
  reopen(): Promise<void>;
}

/** One of the command's tilesets, opened once for all the components that show it. Its space is that of its first origin. */
export class Tileset implements LevelSource, Streamed {
  readonly root: StreamedRegion;
  readonly hasBakes: boolean;
  readonly isProvisional = false;
  readonly lostParts = NO_PARTS;
  readonly materials: TileMaterials;
  readonly users = new Set<TilesetUser>();
  /** Null until it has loaded. It is empty when the tileset has none, or it has failed. */
  private partTable: PartTable | null = null;
  private readonly partRows = new Map<string | undefined, PartRows>();
  private readonly server: TileServer;
  private readonly files: TileFiles;
  private readonly lifetime = new AbortController();

  /** Throws when the index is damaged or too new. */
  constructor(
    file: TilesetFile,
    readonly streamer: Streamer,
    backend: Backend,
    options: ModelLoaderOptions,
    private readonly listener: TilesetListener,
  ) {
    const server = (this.server = new TileServer(file.url, options, listener.reopen));
    const materials = (this.materials = new TileMaterials(server, options, new Decoders(backend.renderer)));
    const loader = new LevelLoader(server, materials, streamer.decoder, streamer.uploads);
    this.files = new TileFiles(file.baseUrl, server, loader, materials.images, this.report);
    this.hasBakes = !backend.isPlain && !materials.mayBeChanged;
    server.noteIndex(file.bytes);
    try {
      const { root, parts } = readIndexAt(file.json, file.baseUrl);
      this.root = new StreamedRegion(new TileNode(root, null, this.files));
      if (parts) void this.loadPartTable(parts.uri);
      else this.partTable = { parts: [] };
    } catch (cause) {
      streamer.leave(this);
      throw new Error(`r3f-lod: the tileset ${nameOfUrl(file.url)} is refused: ${(cause as Error).message}.`, {
        cause,
      });
    }
    streamer.tilesets.add(this);
  }

  get isOpening(): boolean {
    return !this.partTable;
  }

  get downloadedBytes(): number {
    return this.server.downloadedBytes;
  }

  /** Null while it is opening. */
  rowsFor(partKey: string | undefined): PartRows | null {
    if (this.partTable && !this.partRows.has(partKey))
      this.partRows.set(partKey, new PartRows(this.partTable, partKey));
    return this.partRows.get(partKey) ?? null;
  }

  request(level: SourceLevel): LevelContent | null {
    return (level as StreamedLevel).tile.content;
  }

  raycast(ray: Ray): RayTarget[] {
    return listRayTargets(this.root.node, ray, this.partTable?.parts ?? []);
  }

  createSupply(region: SourceRegion, allowsBakes: (region: PartHolder) => boolean): Supply {
    return new TileSupply(region as StreamedRegion, allowsBakes, this.streamer.planner);
  }

  ask(): void {
    const { cover } = this.root.node;
    if (cover && this.users.size > 0) this.streamer.cache.need(cover, Need.cover);
    for (const user of this.users) user.ask();
  }

  sweep(): void {
    for (const user of this.users) user.sweep();
  }

  dispose(): void {
    this.lifetime.abort();
    this.server.dispose();
    for (const tile of this.files.tiles) this.streamer.cache.free(tile);
    this.materials.decoders.dispose();
    this.streamer.leave(this);
  }

  private async loadPartTable(url: string): Promise<void> {
    const { signal } = this.lifetime;
    this.partTable = await this.files.readPartTable(url, signal).catch((error: Error) => {
      if (!signal.aborted) this.report(error);
      return { parts: [] };
    });
    for (const user of this.users) user.wake();
    this.streamer.onPictureChange();
  }

  /** Once to each handler, however many components share it. */
  private readonly report = (error: Error): void => {
    for (const handler of new Set([...this.users].map(({ onError }) => onError))) this.listener.report(error, handler);
  };
}

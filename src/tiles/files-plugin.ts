import type { TilesRenderer } from '3d-tiles-renderer/three';
import type { GLTFLoader, GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { World } from '../scene/world';
import { Decoders } from '../stream/decoders';
import { resourcesPlugin } from '../stream/gltf-resources';
import { TileServer } from '../stream/tile-server';
import { embedBuffers } from './embed-buffers';
import { embedGltf } from './embed-gltf';
import type { ReadFile } from './tile-bytes';

/** A tile's glTF may lie inside another format, so its extensions are found by name, this far into the file. */
const SEARCHED_BYTES = 2 ** 20;
const EXTENSION_NAME = /(KHR|EXT)_[a-z]+_[a-z_]+/g;

/** Gives the library the world's `fetch`, the kit's retries, and decoders that need no set-up. */
export class FilesPlugin {
  readonly name = 'r3f-lod:files';
  /** After the app's own plugins, which may fetch for themselves. */
  readonly priority = Infinity;
  readonly server: TileServer;
  private readonly decoders: Decoders;
  private readonly lifetime = new AbortController();
  private readonly reported = new Set<string>();
  private loader!: GLTFLoader;

  constructor(
    url: string,
    private readonly world: World,
    /** Told of a texture that fails, without which its tile is drawn. */
    private readonly onError: (error: Error) => void,
  ) {
    this.server = new TileServer(url, world.options);
    this.decoders = new Decoders(world.renderer);
  }

  /** The library's glTF plugin must have been registered. */
  init({ manager }: TilesRenderer): void {
    this.loader = manager.getHandler('tile.glb') as GLTFLoader;
    this.loader.register((parser) => this.serveResources(parser));
    this.world.options.extendLoader?.(this.loader);
  }

  /** The library doubles the slash after the host when a tileset lies at the top of one. */
  preprocessURL(url: string): string {
    return url.replace(/^(\w+:\/\/[^/]+)\/\//, '$1/');
  }

  async fetchData(url: string, { signal }: RequestInit): Promise<Response> {
    const read: ReadFile = (url) => this.server.read(url, signal ?? this.lifetime.signal);
    // The library would fetch by itself what these formats keep in other files.
    const bytes = await embedGltf(await embedBuffers(await read(url), url, read), url, read);
    this.lifetime.signal.throwIfAborted();
    const head = new TextDecoder('latin1').decode(bytes.slice(0, SEARCHED_BYTES));
    await this.decoders.attach(this.loader, head.match(EXTENSION_NAME) ?? []);
    return new Response(bytes);
  }

  dispose(): void {
    this.lifetime.abort();
    this.decoders.dispose();
  }

  private serveResources(parser: GLTFParser): GLTFLoaderPlugin {
    const { signal } = this.lifetime;
    return resourcesPlugin(parser, {
      baseUrl: this.preprocessURL(parser.options.path),
      getBinary: () => parser.extensions.KHR_binary_glTF?.body,
      read: (url) => this.server.download(url, signal),
      onFailure: ({ message, cause }, subject) => {
        // A buffer fails its tile, which is reported. A texture may be that of many tiles.
        if (subject === 'buffer' || signal.aborted || this.reported.has(message)) return;
        this.reported.add(message);
        this.onError(new Error(`r3f-lod: a tile ${message}`, { cause }));
      },
    });
  }
}

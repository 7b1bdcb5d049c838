import type { TilesRenderer } from '3d-tiles-renderer/three';
import type { GLTFLoader, GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { World } from '../world/world';
import { Decoders } from '../sources/files/decoders';
import { resourcesPlugin } from '../sources/files/gltf-resources';
import { haveSameOrigin } from '../sources/files/request';
import { TileServer } from '../sources/streamed/tile-server';
import { embedBuffers } from './embed-buffers';
import { embedGltf } from './embed-gltf';
import type { ReadFile } from './tile-bytes';

/** A tile's glTF may lie inside another format, so its extensions are found by name, this far into the file. */
const SEARCHED_BYTES = 2 ** 20;
const EXTENSION_NAME = /(KHR|EXT)_[a-z]+_[a-z_]+/g;

/** What the library has at run time and its types leave out. A plugin may answer with data in place of a response. */
type Fetcher = { fetchData?(url: string, init: RequestInit): Promise<unknown> | object | null };
type Host = { plugins: Fetcher[] };

/** Gives the library the world's `fetch`, the kit's retries, and decoders that need no set-up. */
export class FilesPlugin {
  readonly name = 'r3f-lod:files';
  /** Before the app's own plugins, whose requests it makes again when they fail. */
  readonly priority = -Infinity;
  readonly server: TileServer;
  private readonly decoders: Decoders;
  private readonly lifetime = new AbortController();
  private readonly reported = new Set<string>();
  private loader!: GLTFLoader;
  private tiles!: Host;

  constructor(
    url: string,
    private readonly world: World,
    /** Told of a texture that fails, without which its tile is drawn. */
    private readonly onError: (error: Error) => void,
    reopen: () => void,
  ) {
    this.server = new TileServer(url, world.options, reopen);
    this.decoders = new Decoders(world.backend.renderer);
  }

  /** The library's glTF plugin must have been registered. */
  init(tiles: TilesRenderer): void {
    this.tiles = tiles as unknown as Host;
    this.loader = tiles.manager.getHandler('tile.glb') as GLTFLoader;
    this.loader.register((parser) => this.serveResources(parser));
    this.world.options.extendLoader?.(this.loader);
  }

  /** The library doubles the slash after the host when a tileset lies at the top of one. */
  preprocessURL(url: string): string {
    return url.replace(/^(\w+:\/\/[^/]+)\/\//, '$1/');
  }

  async fetchData(url: string, init: RequestInit): Promise<unknown> {
    const signal = init.signal ?? this.lifetime.signal;
    const ask = (file: string): Promise<Response> | null => this.askPlugins(file, url, init);
    const first = ask(url);
    const answer = await first?.catch(() => Response.error());
    if (first && !(answer instanceof Response)) return answer;
    const read: ReadFile = (url) => this.server.read(url, signal, () => ask(url));
    const file = await this.server.read(url, signal, (attempt) => (attempt === 0 ? first : ask(url)));
    if (url === this.server.src) this.server.noteIndex(file);
    // The library would fetch by itself what these formats keep in other files.
    const bytes = await embedGltf(await embedBuffers(file, url, read), url, read);
    this.lifetime.signal.throwIfAborted();
    const head = new TextDecoder('latin1').decode(bytes.slice(0, SEARCHED_BYTES));
    await this.decoders.attach(this.loader, head.match(EXTENSION_NAME) ?? []);
    return new Response(bytes);
  }

  dispose(): void {
    this.lifetime.abort();
    this.server.dispose();
    this.decoders.dispose();
  }

  /** Null when none of the app's plugins fetches it. They hold tokens, so a tile's files elsewhere are kept from them. */
  private askPlugins(url: string, tileUrl: string, init: RequestInit): Promise<Response> | null {
    if (url !== tileUrl && !haveSameOrigin(new URL(url), new URL(tileUrl))) return null;
    for (const plugin of this.tiles.plugins) {
      const answer = plugin !== this && plugin.fetchData?.(url, init);
      if (answer) return Promise.resolve(answer as Response);
    }
    return null;
  }

  private serveResources(parser: GLTFParser): GLTFLoaderPlugin {
    const { signal } = this.lifetime;
    const baseUrl = this.preprocessURL(parser.options.path);
    return resourcesPlugin(parser, {
      baseUrl,
      getBinary: () => parser.extensions.KHR_binary_glTF?.body,
      read: (url) => this.server.download(url, signal, () => this.askPlugins(url, baseUrl, { signal })),
      onFailure: ({ message, cause }, subject) => {
        // A buffer fails its tile, which is reported. A texture may be that of many tiles.
        if (subject === 'buffer' || signal.aborted || this.reported.has(message)) return;
        this.reported.add(message);
        this.onError(new Error(`r3f-lod: a tile ${message}`, { cause }));
      },
    });
  }
}

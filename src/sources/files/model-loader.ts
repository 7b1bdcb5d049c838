import { Group, type AnimationClip, type Object3D, type Texture, type WebGLRenderer } from 'three';
import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { isBuiltTileset } from '../../formats/tileset/read-index';
import { nameOfUrl } from './answer';
import { Decoders } from './decoders';
import { download } from './download';
import { readGltfFile } from '../../formats/gltf/gltf-file';
import { loadGltf } from './load-gltf';
import type { FetchFunction } from './request';

export interface ModelLoaderOptions {
  /** Serves every file on the origin of a component's `src`. */
  fetch?: FetchFunction;
  /** Called with each file's loader, after the kit's plugins and decoders are in place. */
  extendLoader?: (loader: GLTFLoader) => void;
}

/** The top of a tileset's index, not yet read. */
export interface TilesetFile {
  json: unknown;
  bytes: ArrayBuffer;
  /** As the app gave it, and after redirects. Both are absolute. */
  url: string;
  baseUrl: string;
}

export interface LoadedModel {
  /** Empty for a tileset. */
  scene: Object3D;
  tileset?: TilesetFile;
  animations: AnimationClip[];
  textures: Texture[];
  /** The file's extensions that nothing has read. */
  leftOut: string[];
  /** Frees the file's geometries, materials, textures and bitmaps. */
  dispose(): void;
}

/** Few, as a request that CORS forbids looks like one that may pass, and the app is waiting to hear of it. */
const MOST_RETRIES = 3;

/** Loads glTF and GLB files, with Draco, meshopt and KTX2 decoders that need no set-up. */
export class ModelLoader {
  private readonly decoders: Decoders;
  private readonly loading = new Set<() => void>();

  /** `options` is read at each load. */
  constructor(
    renderer: WebGLRenderer,
    private readonly options: ModelLoaderOptions = {},
  ) {
    this.decoders = new Decoders(renderer);
  }

  /**
   * Rejects with the signal's reason when it aborts; once the model is loaded, the signal has no effect. `answer` is that
   * to a request for the file, if one has been made.
   */
  load(url: string, signal: AbortSignal, answer?: Promise<Response>): Promise<LoadedModel> {
    // Whatever the load starts or makes is tied to this.
    const lifetime = new AbortController();
    let abort: () => void;
    return new Promise<LoadedModel>((resolve, reject) => {
      const stop = (reason: unknown): void => {
        reject(reason);
        lifetime.abort();
      };
      const fail = (error: Error): void =>
        stop(new Error(`r3f-lod: the model ${nameOfUrl(url)} ${error.message}`, { cause: error.cause }));
      abort = () => stop(signal.reason ?? new DOMException('The model loader was disposed of.', 'AbortError'));
      if (signal.aborted) return abort();
      signal.addEventListener('abort', abort);
      this.loading.add(abort);
      this.read(url, lifetime, fail, answer).then(resolve, fail);
    }).finally(() => {
      signal.removeEventListener('abort', abort);
      this.loading.delete(abort);
    });
  }

  /** Aborts the loads under way and ends the decoders' workers. Loaded models live on, and a later load starts afresh. */
  dispose(): void {
    for (const abort of this.loading) abort();
    this.decoders.dispose();
  }

  private async read(
    url: string,
    lifetime: AbortController,
    onFailure: (error: Error) => void,
    answer?: Promise<Response>,
  ): Promise<LoadedModel> {
    const { fetch, extendLoader } = this.options;
    const { signal } = lifetime;
    if (!URL.canParse(url, document.baseURI)) throw new Error('is not at a valid URL. Check its spelling.');
    const { href } = new URL(url, document.baseURI);
    const options = { src: href, signal, fetch, mostRetries: MOST_RETRIES };
    const { bytes, url: baseUrl } = await download(href, {
      ...options,
      send: (attempt) => (attempt === 0 && answer) || null,
    });
    const file = readGltfFile(bytes);
    if (isBuiltTileset(file.json)) {
      const tileset = { json: file.json, bytes, url: href, baseUrl };
      return { scene: new Group(), animations: [], textures: [], leftOut: [], tileset, dispose() {} };
    }
    const read = async (url: string): Promise<ArrayBuffer> => (await download(url, options)).bytes;
    const leftOut: string[] = [];
    const onLeftOut = (extension: string): void => void leftOut.push(extension);
    const request = { file, baseUrl, read, signal, onFailure, onLeftOut, extendLoader, decoders: this.decoders };
    const { scene, animations, textures } = await loadGltf(request);
    return { scene, animations, textures, leftOut, dispose: lifetime.abort.bind(lifetime) };
  }
}

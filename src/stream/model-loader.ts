import type { AnimationClip, Object3D, WebGLRenderer } from 'three';
import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { Decoders } from './decoders';
import { download, nameOfUrl, type FetchFunction } from './download';
import { readGltfFile } from './gltf-file';
import { PolicyError } from './page-policy';

export interface ModelLoaderOptions {
  /** Serves the file, its buffers and its textures. */
  fetch?: FetchFunction;
  /** Called with each file's loader, after the kit's plugins and decoders are in place. */
  extendLoader?: (loader: GLTFLoader) => void;
}

export interface LoadedModel {
  scene: Object3D;
  animations: AnimationClip[];
  /** Frees the file's geometries, materials, textures and bitmaps. */
  dispose(): void;
}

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

  /** Rejects with the signal's reason when it aborts; once the model is loaded, the signal has no effect. */
  load(url: string, signal: AbortSignal): Promise<LoadedModel> {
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
      this.read(url, lifetime, fail).then(resolve, fail);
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

  private async read(url: string, lifetime: AbortController, onFailure: (error: Error) => void): Promise<LoadedModel> {
    const { fetch, extendLoader } = this.options;
    const { signal } = lifetime;
    if (!URL.canParse(url, document.baseURI)) throw new Error('is not at a valid URL. Check its spelling.');
    const { bytes, url: baseUrl } = await download(new URL(url, document.baseURI).href, signal, fetch);
    const request = {
      file: readGltfFile(bytes),
      baseUrl,
      fetch,
      signal,
      onFailure,
      extendLoader,
      decoders: this.decoders,
    };
    try {
      const { parseGltf } = await import('./parse-gltf');
      const { scene, animations } = await parseGltf(request);
      return { scene, animations, dispose: lifetime.abort.bind(lifetime) };
    } catch (cause) {
      if (cause instanceof PolicyError) throw cause;
      // Draco rejects with its worker's message.
      const { message, error } = Object(cause) as { message?: string; error?: string };
      throw new Error(`could not be read (${message ?? error ?? String(cause)}). Check it with the glTF Validator.`, {
        cause,
      });
    }
  }
}

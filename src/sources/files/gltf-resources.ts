import { Texture, type Loader } from 'three';
import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { toRoughness } from '../../formats/gltf/specular-glossiness';
import { isKtx2 } from '../../formats/is-ktx2';
import { nameOfUrl } from './answer';
import { checkLength, type GltfJson } from '../../formats/gltf/gltf-file';
import { decodeBitmap, readBitmapTexels, toBitmap, toImageBlob } from './images';

export interface ResourceRequest {
  baseUrl: string;
  /** A GLB's own buffer. */
  getBinary(): ArrayBuffer | undefined;
  /** Throws errors that read on from the file's name. */
  read(url: string): Promise<ArrayBuffer>;
  onBitmap?(bitmap: ImageBitmap): void;
  /** three drops a texture that fails and carries on, so failures are told here. */
  onFailure(error: Error, subject: 'buffer' | 'texture'): void;
}

/** Takes over the loading of a file's buffers and images, which three would fetch by itself. */
export function resourcesPlugin(parser: GLTFParser, request: ResourceRequest): GLTFLoaderPlugin {
  const { baseUrl } = request;
  const json = parser.json as GltfJson;

  const resolve = (uri: string): string =>
    uri.startsWith('data:') || !URL.canParse(uri, baseUrl) ? uri : new URL(uri, baseUrl).href;
  const fetchBytes = (uri: string): Promise<ArrayBuffer> => request.read(resolve(uri));
  const fail = (subject: 'buffer' | 'texture', uri: string | undefined, index: number) => (cause: Error) => {
    const name = uri ? nameOfUrl(resolve(uri)) : `number ${index}`;
    const error = new Error(`needs the ${subject} ${name}, which ${cause.message}`, { cause });
    request.onFailure(error, subject);
    throw new Error(`it ${error.message}`, { cause });
  };

  const loadBuffer = async (index: number): Promise<ArrayBuffer> => {
    const { uri, byteLength } = json.buffers[index];
    const bytes = uri ? await fetchBytes(uri) : request.getBinary();
    if (!bytes) throw new Error('is not in the file. Export the model again.');
    checkLength(bytes, byteLength);
    return bytes;
  };

  const loadImage = async (index: number, loader: Loader): Promise<Texture> => {
    const { uri, bufferView, mimeType, extras, glossiness } = json.images[index];
    if (glossiness) {
      const { image } = await parser.loadImageSource(glossiness.image, loader);
      const bitmap = await toBitmap(toRoughness(readBitmapTexels(image as ImageBitmap), glossiness.factor));
      request.onBitmap?.(bitmap);
      return toTexture(bitmap);
    }
    const bytes: ArrayBuffer = await (uri ? fetchBytes(uri) : parser.getDependency('bufferView', bufferView!));
    const ktx2Loader = isKtx2(new Uint8Array(bytes)) && parser.options.ktx2Loader;
    const decoding = ktx2Loader
      ? new Promise<Texture>((resolve, reject) => ktx2Loader.parse(bytes, resolve, reject))
      : decodeImage(bytes, mimeType, loader);
    const texture = await decoding.catch((cause: unknown) => {
      throw new Error('is damaged, or in a format that this browser cannot decode. Export it again.', { cause });
    });
    if (texture.image instanceof ImageBitmap) request.onBitmap?.(texture.image);
    Object.assign(texture.userData, extras, { mimeType });
    return texture;
  };

  const images = new Map<number, Promise<Texture>>();
  parser.loadBuffer = (index) => loadBuffer(index).catch(fail('buffer', json.buffers[index].uri, index));
  parser.loadImageSource = (index, loader) => {
    const loaded = images.get(index);
    if (loaded) return loaded.then((texture) => texture.clone());
    images.set(index, loadImage(index, loader).catch(fail('texture', json.images[index].uri, index)));
    return images.get(index)!;
  };
  return { name: 'r3f-lod:resources' };
}

async function decodeImage(bytes: ArrayBuffer, type: string | undefined, loader: Loader): Promise<Texture> {
  if ('isImageBitmapLoader' in loader) return toTexture(await decodeBitmap(new Uint8Array(bytes), type));
  // A plugin's own loader, or three's for browsers without sound image bitmaps.
  const url = URL.createObjectURL(toImageBlob(new Uint8Array(bytes), type));
  return (loader as Loader<Texture>).loadAsync(url).finally(() => URL.revokeObjectURL(url));
}

function toTexture(bitmap: ImageBitmap): Texture {
  return Object.assign(new Texture(bitmap), { needsUpdate: true });
}

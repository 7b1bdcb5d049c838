import { unescape as unescapeUri } from 'node:querystring';
import { MeshBasicMaterial } from 'three';
import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { GltfFile, GltfJson } from '../../formats/gltf/gltf-file';
import { toRoughness } from '../../formats/gltf/specular-glossiness';
import { imageOfTexture } from '../../formats/gltf/texels';
import { describeError } from '../errors';
import { Image } from './image';
import { readMaterials, type Material } from './material';
import type { Surroundings } from './surroundings';

/** The bytes that a glTF's URI stands for. */
export function readUri(uri: string, surroundings: Surroundings): Uint8Array {
  return uri.startsWith('data:')
    ? Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64')
    : surroundings.read(unescapeUri(uri));
}

/** A file's buffers and images. */
export class GltfResources {
  /** The first that could not be read. */
  failure: Error | undefined;
  private parser!: GLTFParser;
  private readonly json: GltfJson;
  private readonly images = new Map<number, Promise<Image | null>>();

  constructor(
    private readonly file: GltfFile,
    private readonly surroundings: Surroundings,
  ) {
    this.json = file.json;
  }

  plugInto(parser: GLTFParser): GLTFLoaderPlugin {
    this.parser = parser;
    parser.loadBuffer = async (index) => this.readBuffer(index);
    return {
      name: 'r3f-lod:resources',
      loadMaterial: async (index) => new MeshBasicMaterial({ userData: { index } }),
    };
  }

  async readMaterials(): Promise<Material[]> {
    const images = new Map<number, Image | null>();
    readMaterials(this.json, (index) => (images.set(index, null), null));
    for (const index of images.keys()) images.set(index, await this.readImage(index));
    return readMaterials(this.json, (index) => images.get(index)!);
  }

  async readTexels(texture: number): Promise<Image['pixels']> {
    return (await Image.decode(await this.readImageFile(imageOfTexture(this.json.textures[texture])!))).pixels;
  }

  private readBuffer(index: number): ArrayBuffer {
    const { uri, byteLength } = this.json.buffers[index];
    try {
      const bytes = uri ? new Uint8Array(readUri(uri, this.surroundings)).buffer : this.file.binary;
      if (!bytes) throw new Error('it is not in the file');
      if (bytes.byteLength < byteLength)
        throw new Error(`it is cut off after ${bytes.byteLength} of ${byteLength} bytes`);
      return bytes;
    } catch (cause) {
      throw (this.failure ??= new Error(`buffer ${nameResource(uri, index)} cannot be read: ${describeError(cause)}`, {
        cause,
      }));
    }
  }

  private readImage(index: number): Promise<Image | null> {
    const { uri, glossiness } = this.json.images?.[index] ?? {};
    const read = async (): Promise<Image | null> => {
      if (!glossiness) return this.surroundings.readImage(nameResource(uri, index), () => this.readImageFile(index));
      const source = await this.readImage(glossiness.image);
      return source && Image.fromPixels({ ...toRoughness(source.pixels, glossiness.factor), srgb: false });
    };
    return this.images.get(index) ?? this.images.set(index, read()).get(index)!;
  }

  private async readImageFile(index: number): Promise<Uint8Array> {
    const { uri, bufferView = -1 } = this.json.images?.[index] ?? {};
    if (uri) return readUri(uri, this.surroundings);
    if (!this.json.bufferViews?.[bufferView]) throw new Error('it is not in the file');
    return new Uint8Array(await this.parser.getDependency('bufferView', bufferView));
  }
}

function nameResource(uri: string | undefined, index: number): string {
  return uri && !uri.startsWith('data:') ? uri : `#${index}`;
}

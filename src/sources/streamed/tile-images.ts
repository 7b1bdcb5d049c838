import { Texture, type CompressedTexture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { SharedPool } from '../../core/shared-pool';
import { isKtx2 } from '../../formats/is-ktx2';
import type { Decoders } from '../files/decoders';
import { decodeBitmap } from '../files/images';
import type { TileServer } from './tile-server';
import type { Weight } from './tile';

/** RGBA bytes, and a third more for mipmaps. */
const BYTES_PER_TEXEL = 16 / 3;
export const KTX2_EXTENSION = 'KHR_texture_basisu';

/** An image of a tileset, decoded once for all the materials that use it. */
export class TileImage {
  /** To be cloned: the clones share one upload. */
  readonly texture: Promise<Texture>;
  private readonly lifetime = new AbortController();

  constructor(
    readonly weight: Weight,
    private readonly decoders: Decoders,
    read: (signal: AbortSignal) => Promise<Uint8Array>,
  ) {
    this.texture = read(this.lifetime.signal).then((bytes) => this.decode(bytes));
  }

  dispose(): void {
    this.lifetime.abort();
    this.texture.then(({ image }) => image instanceof ImageBitmap && image.close()).catch(() => {});
  }

  private async decode(bytes: Uint8Array): Promise<Texture> {
    if (isKtx2(bytes)) return this.transcode(bytes.slice().buffer);
    const bitmap = await decodeBitmap(bytes);
    this.weight.bytes = Math.ceil(bitmap.width * bitmap.height * BYTES_PER_TEXEL);
    return new Texture(bitmap);
  }

  private async transcode(bytes: ArrayBuffer): Promise<Texture> {
    const loader = new GLTFLoader();
    await this.decoders.attach(loader, [KTX2_EXTENSION]);
    const texture = await new Promise<CompressedTexture>((done, fail) => loader.ktx2Loader!.parse(bytes, done, fail));
    this.weight.bytes = texture.mipmaps.reduce((sum, { data }) => sum + data.byteLength, 0);
    return texture;
  }
}

/** By URL. An embedded image has its tile's, with its number as the fragment. */
export class TileImages extends SharedPool<string, TileImage> {
  private readonly weights = new Map<string, Weight>();

  constructor(
    private readonly server: TileServer,
    private readonly decoders: Decoders,
  ) {
    super();
  }

  /** The same before and after a shared image has loaded. */
  weightOf(url: string, bytes = 0): Weight {
    return this.weights.get(url) ?? this.weights.set(url, { bytes }).get(url)!;
  }

  acquireEmbedded(url: string, bytes: Uint8Array): TileImage {
    return this.acquire(url, () => new TileImage({ bytes: 0 }, this.decoders, async () => bytes));
  }

  acquireShared(url: string): TileImage {
    return this.acquire(
      url,
      () =>
        new TileImage(
          this.weightOf(url),
          this.decoders,
          async (signal) => new Uint8Array(await this.server.read(url, signal)),
        ),
    );
  }
}

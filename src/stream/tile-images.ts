import { Texture } from 'three';
import { SharedPool } from '../core/shared-pool';
import type { TileServer } from './tile-server';
import type { Weight } from './tile';

/** RGBA bytes, and a third more for mipmaps. */
const BYTES_PER_TEXEL = 16 / 3;

/** An image of a tileset, decoded once for all the materials that use it. */
export class TileImage {
  /** To be cloned: the clones share one upload. */
  readonly texture: Promise<Texture>;
  private readonly lifetime = new AbortController();

  constructor(
    readonly weight: Weight,
    read: (signal: AbortSignal) => Promise<BufferSource>,
  ) {
    this.texture = read(this.lifetime.signal).then((bytes) => this.decode(bytes));
  }

  dispose(): void {
    this.lifetime.abort();
    this.texture.then(({ image }) => (image as ImageBitmap).close()).catch(() => {});
  }

  private async decode(bytes: BufferSource): Promise<Texture> {
    const options = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' } as const;
    const bitmap = await createImageBitmap(new Blob([bytes]), options);
    this.weight.bytes = Math.ceil(bitmap.width * bitmap.height * BYTES_PER_TEXEL);
    return new Texture(bitmap);
  }
}

/** By URL. An embedded image has its tile's, with its number as the fragment. */
export class TileImages extends SharedPool<string, TileImage> {
  private readonly weights = new Map<string, Weight>();

  constructor(private readonly server: TileServer) {
    super();
  }

  /** The same before and after a shared image has loaded. */
  weightOf(url: string, bytes = 0): Weight {
    return this.weights.get(url) ?? this.weights.set(url, { bytes }).get(url)!;
  }

  acquireEmbedded(url: string, bytes: Uint8Array): TileImage {
    return this.acquire(url, () => new TileImage({ bytes: 0 }, async () => bytes as BufferSource));
  }

  acquireShared(url: string): TileImage {
    return this.acquire(url, () => new TileImage(this.weightOf(url), (signal) => this.server.read(url, signal)));
  }
}

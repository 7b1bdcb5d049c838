import sharp from 'sharp';
import type { SourceTexture } from '../../levels/source-model';
import { dropExif } from '../../formats/exif';
import { isKtx2 } from '../../formats/is-ktx2';
import { hashOf } from '../hash';
import { decodeKtx2 } from './ktx2';

/** Decoded, such an image takes 1 GB. */
const MOST_PIXELS = 16_384 ** 2;
const KEPT_FORMATS: Record<string, ImageFile['extension'] | undefined> = { jpeg: 'jpg', png: 'png', webp: 'webp' };

// Jobs already fill the cores, and no image is read twice.
sharp.concurrency(1);
sharp.cache(false);

export interface ImageFile {
  bytes: Uint8Array;
  extension: 'jpg' | 'png' | 'webp' | 'ktx2';
}

export class Image {
  constructor(
    readonly hash: string,
    /** `srgb` is set once its use is known. */
    readonly pixels: SourceTexture,
    /** The input's own bytes, when every viewer can read them. */
    readonly original?: ImageFile,
  ) {}

  static fromPixels(pixels: SourceTexture): Image {
    return new Image(hashOf(pixels.data), pixels);
  }

  static async decode(stored: Uint8Array): Promise<Image> {
    if (isKtx2(stored)) return new Image(hashOf(stored), await decodeKtx2(stored));
    const bytes = dropExif(stored);
    // glTF has viewers ignore colour profiles.
    const file = sharp(bytes, { limitInputPixels: MOST_PIXELS, ignoreIcc: true, failOn: 'error' });
    const { format, orientation = 1 } = await file.metadata();
    const extension = orientation === 1 ? KEPT_FORMATS[format] : undefined;
    const { data, info } = await file.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    const pixels = { width: info.width, height: info.height, data, srgb: false };
    return new Image(hashOf(bytes), pixels, extension && { bytes, extension });
  }

  /** `colors`, or white, with this image for its opacity: its alpha if it has any, and otherwise its brightness. */
  async cutOut(colors: Image | undefined): Promise<Image> {
    if (colors === this) return this;
    const { width, height } = (colors ?? this).pixels;
    const raw = { ...this.pixels, channels: 4 } as const;
    const channel = this.pixels.data.some((byte, at) => at % 4 === 3 && byte < 255) ? 'alpha' : 'green';
    const opacities = await sharp(this.pixels.data, { raw })
      .resize(width, height, { fit: 'fill' })
      .extractChannel(channel)
      .raw()
      .toBuffer();
    const data = colors ? new Uint8Array(colors.pixels.data) : new Uint8Array(4 * opacities.length).fill(255);
    opacities.forEach((opacity, texel) => (data[4 * texel + 3] = opacity));
    return Image.fromPixels({ width, height, data, srgb: false });
  }

  /** Equal materials then have equal JSON. */
  toJSON(): string {
    return this.hash;
  }
}

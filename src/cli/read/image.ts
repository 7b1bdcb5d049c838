import sharp from 'sharp';
import type { SourceTexture } from '../../levels/source-model';
import { isKtx2 } from '../../levels/tileset/is-ktx2';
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

  static async decode(bytes: Uint8Array): Promise<Image> {
    if (isKtx2(bytes)) return new Image(hashOf(bytes), await decodeKtx2(bytes));
    // glTF has viewers ignore colour profiles.
    const file = sharp(bytes, { limitInputPixels: MOST_PIXELS, ignoreIcc: true, failOn: 'error' });
    const extension = KEPT_FORMATS[(await file.metadata()).format];
    const { data, info } = await file.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    const pixels = { width: info.width, height: info.height, data, srgb: false };
    return new Image(hashOf(bytes), pixels, extension && { bytes, extension });
  }

  /** Equal materials then have equal JSON. */
  toJSON(): string {
    return this.hash;
  }
}

import sharp from 'sharp';
import { getMipmaps } from '../../levels/picture/mipmaps';
import type { SourceTexture } from '../../levels/source-model';
import type { DecodeImage, EncodeImage } from '../../formats/tileset/bake-file';
import type { Image, ImageFile } from '../read/image';
import type { Settings } from '../settings';
import { encodeKtx2, MOST_KTX2_TEXELS } from './encode-ktx2';
import type { Fit } from './fit-images';

const QUALITY = 90;
/** Smaller images are often palettes, whose every texel counts, and JPEG's header outweighs them. */
const LEAST_LOSSY_TEXELS = 64 * 64;
/** Changes a channel by at most 4 of 255, and only where the picture is busy. */
const NEAR_LOSSLESS_QUALITY = 40;

export async function encodeFitted(image: Image, fit: Fit, format: Settings['textureFormat']): Promise<ImageFile> {
  const { mipmap, crop, isCropped, needsAlpha } = fit;
  const isSmall = crop.width * crop.height <= LEAST_LOSSY_TEXELS;
  const isKtx2 = format === 'ktx2' && !isSmall && crop.width * crop.height <= MOST_KTX2_TEXELS;
  if (mipmap === 0 && !isCropped && image.original && !isKtx2) return image.original;
  const data = cutOut(mipmap === 0 ? image.pixels : getMipmaps(image.pixels)[mipmap], crop);
  const hasAlpha = needsAlpha && data.some((byte, at) => at % 4 === 3 && byte < 255);
  if (isKtx2 && !hasAlpha) for (let at = 3; at < data.length; at += 4) data[at] = 255;
  const rgba = sharp(data, { raw: { width: crop.width, height: crop.height, channels: 4 }, limitInputPixels: false });
  if (isKtx2)
    return { bytes: await encodeKtx2(rgba, crop, { isColor: image.pixels.srgb, hasAlpha }), extension: 'ktx2' };
  const pixels = hasAlpha ? rgba : rgba.removeAlpha();
  if (format === 'webp') {
    const options = { quality: QUALITY, lossless: isSmall, smartSubsample: true, exact: true, effort: 2 };
    return { bytes: await pixels.webp(options).toBuffer(), extension: 'webp' };
  }
  if (format === 'png' || hasAlpha || isSmall) {
    return { bytes: await pixels.png({ adaptiveFiltering: true }).toBuffer(), extension: 'png' };
  }
  // Normal and roughness maps have as much detail in one channel as in another.
  const chromaSubsampling = image.pixels.srgb && mipmap === 0 ? '4:2:0' : '4:4:4';
  return { bytes: await pixels.jpeg({ quality: QUALITY, chromaSubsampling }).toBuffer(), extension: 'jpg' };
}

/** sharp would copy the whole image for each crop. */
function cutOut({ width, data }: SourceTexture, crop: Fit['crop']): Uint8Array {
  const texels = new Uint8Array(crop.width * crop.height * 4);
  for (let row = 0; row < crop.height; row++) {
    const start = ((crop.top + row) * width + crop.left) * 4;
    texels.set(data.subarray(start, start + crop.width * 4), row * crop.width * 4);
  }
  return texels;
}

export const encodeBakeImage: EncodeImage = (rgb, width, height, exact) =>
  sharp(rgb, { raw: { width, height, channels: 3 } })
    .webp(exact ? { lossless: true, effort: 1 } : { nearLossless: true, quality: NEAR_LOSSLESS_QUALITY, effort: 1 })
    .toBuffer();

export const decodeBakeImage: DecodeImage = (webp) => sharp(webp).ensureAlpha().raw().toBuffer();

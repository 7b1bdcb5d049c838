import { dropExif } from '../../formats/exif';
import type { Texels } from '../../formats/gltf/texels';

/** With its texels as they are in the file, as glTF asks. */
export function decodeBitmap(image: Uint8Array, type?: string): Promise<ImageBitmap> {
  return createImageBitmap(toImageBlob(image, type), { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
}

export function toImageBlob(image: Uint8Array, type?: string): Blob {
  return new Blob([dropExif(image) as BufferSource], { type });
}

export function readBitmapTexels(image: ImageBitmap): Texels {
  const { width, height } = image;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(image, 0, 0);
  return { width, height, data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
}

export function toBitmap({ width, height, data }: Texels): Promise<ImageBitmap> {
  return createImageBitmap(new ImageData(new Uint8ClampedArray(data), width, height), { premultiplyAlpha: 'none' });
}

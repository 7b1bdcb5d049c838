/** With its texels as they are in the file, as glTF asks. */
export function decodeBitmap(image: Blob): Promise<ImageBitmap> {
  return createImageBitmap(image, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
}

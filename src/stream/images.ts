/** By content, as some files name a KTX2 image where the format asks for a PNG or a JPEG. */
export function isKtx2(image: Uint8Array): boolean {
  return String.fromCharCode(...image.subarray(1, 7)) === 'KTX 20';
}

/** With its texels as they are in the file, as glTF asks. */
export function decodeBitmap(image: Blob): Promise<ImageBitmap> {
  return createImageBitmap(image, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
}

/** By content, as some files name a KTX2 image where the format asks for a PNG or a JPEG. */
export function isKtx2(image: Uint8Array): boolean {
  return String.fromCharCode(...image.subarray(1, 7)) === 'KTX 20';
}

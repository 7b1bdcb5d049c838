const JPEG = { start: 0xffd8, exif: 0xffe1, scan: 0xffda };
const PNG = { start: 0x8950, exif: 0x65584966, headerBytes: 8 };

/**
 * A JPEG or PNG without its Exif blocks. Browsers turn an image as those say, but texture coordinates mean the texels
 * as they are stored.
 */
export function dropExif(image: Uint8Array): Uint8Array {
  const view = new DataView(image.buffer, image.byteOffset, image.length);
  const magic = image.length < 2 ? 0 : view.getUint16(0);
  if (magic !== JPEG.start && magic !== PNG.start) return image;
  const isJpeg = magic === JPEG.start;
  const blocks: [start: number, end: number][] = [];
  for (let at = isJpeg ? 2 : PNG.headerBytes; at + 8 <= image.length;) {
    if (isJpeg && (image[at] !== 0xff || view.getUint16(at) === JPEG.scan)) break;
    const end = at + (isJpeg ? 2 + view.getUint16(at + 2) : 12 + view.getUint32(at));
    const isExif = isJpeg ? view.getUint16(at) === JPEG.exif : view.getUint32(at + 4) === PNG.exif;
    if (isExif && end <= image.length) blocks.push([at, end]);
    at = end;
  }
  if (blocks.length === 0) return image;
  const kept = new Uint8Array(image);
  let length = blocks[0][0];
  blocks.forEach(([, end], at) => {
    const nextStart = blocks[at + 1]?.[0] ?? image.length;
    kept.copyWithin(length, end, nextStart);
    length += nextStart - end;
  });
  return kept.subarray(0, length);
}

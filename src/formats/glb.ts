const MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const SPACE = 0x20;

export interface ByteRange {
  byteOffset: number;
  byteLength: number;
}

/** Gathers the binary chunk of a GLB. */
export class GlbWriter {
  byteLength = 0;
  private readonly pieces: [Uint8Array, number][] = [];

  add(bytes: Uint8Array): ByteRange {
    const byteOffset = this.byteLength;
    this.pieces.push([bytes, byteOffset]);
    this.byteLength += padded(bytes.length);
    return { byteOffset, byteLength: bytes.length };
  }

  finish(json: object): Uint8Array {
    const text = new TextEncoder().encode(JSON.stringify(json));
    const binaryStart = 28 + padded(text.length);
    const file = new Uint8Array(binaryStart + this.byteLength);
    const words = new Uint32Array(file.buffer);
    words.set([MAGIC, 2, file.length, padded(text.length), JSON_CHUNK]);
    file.fill(SPACE, 20, binaryStart).set(text, 20);
    words.set([this.byteLength, BINARY_CHUNK], binaryStart / 4 - 2);
    for (const [bytes, byteOffset] of this.pieces) file.set(bytes, binaryStart + byteOffset);
    return file;
  }
}

export function isGlb(file: Uint8Array): boolean {
  return file.length >= 20 && new DataView(file.buffer, file.byteOffset).getUint32(0, true) === MAGIC;
}

/** Throws when the `start` of a GLB promises more bytes than the file has. */
export function checkGlbLength(start: Uint8Array, fileBytes: number): void {
  const byteLength = isGlb(start) ? new DataView(start.buffer, start.byteOffset).getUint32(8, true) : 0;
  if (fileBytes < byteLength) throw new Error(`it is cut off after ${fileBytes} of ${byteLength} bytes`);
}

/** The two chunks of a whole GLB. The second is empty when it has none. */
export function splitGlb(file: Uint8Array): { text: Uint8Array; binary: Uint8Array } {
  const header = new DataView(file.buffer, file.byteOffset);
  const jsonEnd = 20 + header.getUint32(12, true);
  return { text: file.subarray(20, jsonEnd), binary: file.subarray(jsonEnd + 8, header.getUint32(8, true)) };
}

/** Reads a GLB's JSON, and gives a way to slice its binary chunk. */
export function openGlb<Json>(file: Uint8Array): { json: Json; slice: (range: Partial<ByteRange>) => Uint8Array } {
  if (!isGlb(file)) throw new Error('it does not start as a GLB file does');
  checkGlbLength(file, file.length);
  const { text, binary } = splitGlb(file);
  return {
    json: JSON.parse(new TextDecoder().decode(text)) as Json,
    slice: ({ byteOffset = 0, byteLength = binary.length }) => binary.subarray(byteOffset, byteOffset + byteLength),
  };
}

function padded(byteLength: number): number {
  return Math.ceil(byteLength / 4) * 4;
}

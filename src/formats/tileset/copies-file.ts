/** Where a repeated mesh stands. No copy is mirrored or sheared. */
export interface Copies {
  /** Sixteen numbers each, column by column, relative to the region's origin. */
  matrices: Float32Array;
  /** Each copy is one part. The part numbers of the mesh's own vertices are zero. */
  parts: Uint32Array;
}

const WORDS_PER_COPY = 17;

export function encodeCopies({ matrices, parts }: Copies): Uint8Array {
  const buffer = new ArrayBuffer(parts.length * WORDS_PER_COPY * 4);
  new Float32Array(buffer).set(matrices);
  new Uint32Array(buffer).set(parts, matrices.length);
  return new Uint8Array(buffer);
}

export function decodeCopies(file: Uint8Array): Copies {
  const count = file.length / (WORDS_PER_COPY * 4);
  if (!Number.isInteger(count)) throw new Error(`${file.length} bytes are not a whole number of copies`);
  const { buffer } = new Uint8Array(file);
  return { matrices: new Float32Array(buffer, 0, count * 16), parts: new Uint32Array(buffer, count * 64, count) };
}

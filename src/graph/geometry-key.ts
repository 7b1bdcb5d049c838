import type { BufferGeometry } from 'three';
import { Hasher } from '../core/hasher';
import type { Steps } from '../core/sliced-jobs';
import { bufferOf, listAttributes, type AnyAttribute, type VertexBuffer } from './watch/attributes';

const WORDS_PER_STEP = 200_000;
/** By buffer, as thousands of small geometries may share one huge one. */
const bufferKeys = new WeakMap<VertexBuffer, { version: number; key: number }>();

/** A key that is equal for geometries with the same content. */
export function hashGeometry(geometry: BufferGeometry): Steps<number> {
  return hashAttributes(listAttributes(geometry));
}

export function* hashAttributes(attributes: readonly (AnyAttribute | null)[]): Steps<number> {
  const hasher = new Hasher();
  for (const attribute of attributes) {
    if (!attribute) hasher.add(-1);
    else {
      hasher.add(yield* hashBuffer(bufferOf(attribute)));
      hasher.add(attribute.itemSize).add(Number(attribute.normalized));
      if ('data' in attribute) hasher.add(attribute.offset).add(attribute.data.stride);
    }
  }
  return hasher.digest();
}

function* hashBuffer(buffer: VertexBuffer): Steps<number> {
  const { array, version } = buffer;
  const known = bufferKeys.get(buffer);
  if (known?.version === version) return known.key;
  // It was freed after the mesh was last looked at, and the merge will find that out.
  if (!array) return 0;
  const words =
    array.BYTES_PER_ELEMENT < 4 ? array : new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4);
  const hasher = new Hasher().addText(array.constructor.name).add(array.length);
  for (let from = 0; from < words.length; from += WORDS_PER_STEP) {
    if (from > 0) yield;
    hasher.addWords(words.subarray(from, from + WORDS_PER_STEP));
  }
  bufferKeys.set(buffer, { version, key: hasher.digest() });
  return hasher.digest();
}

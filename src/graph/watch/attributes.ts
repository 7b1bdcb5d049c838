import type { BufferAttribute, BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute } from 'three';
import { ATTRIBUTE_NAMES } from '../../levels/source-model';

export type AnyAttribute = BufferAttribute | InterleavedBufferAttribute;
export type VertexBuffer = BufferAttribute | InterleavedBuffer;

export function bufferOf(attribute: AnyAttribute): VertexBuffer {
  return 'data' in attribute ? attribute.data : attribute;
}

/** The index and the attributes that three's own materials read; null for each that is missing. */
export function listAttributes(geometry: BufferGeometry): (AnyAttribute | null)[] {
  return [geometry.index, ...ATTRIBUTE_NAMES.map((name) => geometry.attributes[name] ?? null)];
}

/** Apps save memory by letting go of the arrays in `onUpload`. */
export function isOnGpuOnly({ attributes, index }: BufferGeometry): boolean {
  for (const name in attributes) if (!attributes[name].array) return true;
  return !!index && !index.array;
}

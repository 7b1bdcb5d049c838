import { BufferAttribute, BufferGeometry } from 'three';
import type { Primitive } from '../levels/source-model';
import { PART_ATTRIBUTE } from './part-palette';

export type Triangles = Pick<Primitive, 'attributes' | 'indices'>;

/** Triangles of the kit's own, which reach the GPU only when they are first drawn. */
export class Shape {
  /** Called on disposal by those who keep a copy. */
  readonly onDispose = new Set<() => void>();
  private built: BufferGeometry | null = null;

  /** `parts` is given when a palette paints it. */
  constructor(
    readonly source: Triangles,
    private readonly parts: Uint32Array | null = null,
  ) {}

  get triangles(): number {
    return this.source.indices.length / 3;
  }

  get vertices(): number {
    const { array, itemSize } = this.source.attributes.position;
    return array.length / itemSize;
  }

  get bytes(): number {
    const { attributes, indices } = this.source;
    let bytes = indices.byteLength;
    for (const name in attributes) bytes += attributes[name].array.byteLength;
    return bytes;
  }

  get geometry(): BufferGeometry {
    if (this.built) return this.built;
    const { attributes, indices } = this.source;
    this.built = new BufferGeometry();
    for (const [name, { array, itemSize }] of Object.entries(attributes)) {
      this.built.setAttribute(name, new BufferAttribute(array, itemSize));
    }
    if (this.parts) this.built.setAttribute(PART_ATTRIBUTE, new BufferAttribute(new Float32Array(this.parts), 1));
    return this.built.setIndex(new BufferAttribute(indices, 1));
  }

  dispose(): void {
    for (const forget of this.onDispose) forget();
    this.built?.dispose();
  }
}

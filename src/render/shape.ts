import { BufferAttribute, BufferGeometry } from 'three';
import { emptyBox, growBoxByPoints, type Box } from '../core/box.ts';
import type { Primitive } from '../levels/source-model';
import { PART_ATTRIBUTE } from './part-palette';
import type { Bake } from '../levels/bake';

export interface Triangles extends Pick<Primitive, 'attributes' | 'indices'> {
  /** What they show, if they are a bake's. */
  bake?: Bake;
}

/** Triangles of the kit's own, which reach the GPU only when they are first drawn. */
export class Shape {
  /** Called on disposal by those who keep a copy. */
  readonly onDispose = new Set<() => void>();
  private built: BufferGeometry | null = null;

  private numbered: Shape | null = null;
  private measured: Box | null = null;

  constructor(readonly source: Triangles) {}

  get triangles(): number {
    return this.source.indices.length / 3;
  }

  get vertices(): number {
    const { array, itemSize } = this.source.attributes.position;
    return array.length / itemSize;
  }

  get bounds(): Readonly<Box> {
    return (this.measured ??= growBoxByPoints(emptyBox(), this.source.attributes.position.array));
  }

  get bytes(): number {
    const { attributes, indices } = this.source;
    let bytes = indices.byteLength;
    for (const name in attributes) bytes += attributes[name].array.byteLength;
    return bytes + (this.numbered?.bytes ?? 0);
  }

  get geometry(): BufferGeometry {
    if (this.built) return this.built;
    const { attributes, indices } = this.source;
    this.built = new BufferGeometry();
    for (const [name, { array, itemSize }] of Object.entries(attributes)) {
      this.built.setAttribute(name, new BufferAttribute(array, itemSize));
    }
    return this.built.setIndex(new BufferAttribute(indices, 1));
  }

  /** The same with each vertex's part, for a palette to paint. It is made once, and goes with this one. */
  withParts(parts: Uint32Array): Shape {
    return (this.numbered ??= new Shape({
      ...this.source,
      attributes: { ...this.source.attributes, [PART_ATTRIBUTE]: { array: new Float32Array(parts), itemSize: 1 } },
    }));
  }

  dispose(): void {
    for (const forget of this.onDispose) forget();
    this.built?.dispose();
    this.numbered?.dispose();
  }
}

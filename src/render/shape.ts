import { BufferAttribute, BufferGeometry } from 'three';
import { emptyBox, type Box } from '../core/box';
import type { Primitive } from '../levels/source-model';
import { PART_ATTRIBUTE } from './part-palette';
import type { Bake } from '../levels/bake';

export interface Triangles extends Pick<Primitive, 'attributes' | 'indices'> {
  /** What they show, if they are a bake's. */
  bake?: Bake;
  /** True when each triangle stands for the line between its first and last corners. */
  isLines?: boolean;
}

/** Triangles of the kit's own, which reach the GPU only when they are first drawn. */
export class Shape {
  /** Called on disposal by those who keep a copy. */
  readonly onDispose = new Set<() => void>();
  private built: BufferGeometry | null = null;

  private numbered: Shape | null = null;
  private twoSided: Shape | null = null;
  private measured: Box | null = null;

  constructor(readonly source: Triangles) {}

  get triangles(): number {
    return this.source.isLines ? 0 : this.source.indices.length / 3;
  }

  /** In its geometry. */
  get indexCount(): number {
    return (this.source.indices.length / 3) * (this.source.isLines ? 2 : 3);
  }

  get vertices(): number {
    const { array, itemSize } = this.source.attributes.position;
    return array.length / itemSize;
  }

  /** Of the vertices that it uses, which for a cut shape are few. */
  get bounds(): Readonly<Box> {
    if (this.measured) return this.measured;
    const {
      attributes: {
        position: { array },
      },
      indices,
    } = this.source;
    const box = (this.measured = emptyBox());
    for (let at = 0; at < indices.length; at++) {
      for (let axis = 0; axis < 3; axis++) {
        box[axis] = Math.min(box[axis], array[3 * indices[at] + axis]);
        box[axis + 3] = Math.max(box[axis + 3], array[3 * indices[at] + axis]);
      }
    }
    return box;
  }

  get bytes(): number {
    const { attributes, indices } = this.source;
    let bytes = indices.byteLength;
    for (const name in attributes) bytes += attributes[name].array.byteLength;
    return bytes + (this.numbered?.bytes ?? 0) + (this.twoSided?.bytes ?? 0);
  }

  get geometry(): BufferGeometry {
    if (this.built) return this.built;
    const { attributes, indices } = this.source;
    this.built = new BufferGeometry();
    for (const [name, { array, itemSize }] of Object.entries(attributes)) {
      this.built.setAttribute(name, new BufferAttribute(array, itemSize));
    }
    return this.built.setIndex(
      new BufferAttribute(this.source.isLines ? indices.filter((_vertex, at) => at % 3 !== 1) : indices, 1),
    );
  }

  /** The same with each vertex's part, for a palette to paint. It is made once, and goes with this one. */
  withParts(parts: Uint32Array): Shape {
    return (this.numbered ??= new Shape({
      ...this.source,
      attributes: { ...this.source.attributes, [PART_ATTRIBUTE]: { array: new Float32Array(parts), itemSize: 1 } },
    }));
  }

  /** Its back faces turned round, then its front faces: what three's two calls for a blended mesh draw, in one. */
  withBacks(): Shape {
    if (this.twoSided) return this.twoSided;
    const {
      vertices,
      source: { attributes, indices },
    } = this;
    const both = Object.entries(attributes).map(([name, { array, itemSize }]) => {
      const twice = new Float32Array(2 * array.length);
      twice.set(array);
      twice.set(
        name === 'normal' || name === 'tangent'
          ? array.map((value, at) => (at % itemSize < 3 ? -value : value))
          : array,
        array.length,
      );
      return [name, { array: twice, itemSize }];
    });
    const ordered = new Uint32Array(2 * indices.length);
    for (let at = 0; at < indices.length; at++) ordered[at] = vertices + indices[at + 2 - 2 * (at % 3)];
    ordered.set(indices, indices.length);
    return (this.twoSided = new Shape({ attributes: Object.fromEntries(both), indices: ordered }));
  }

  dispose(): void {
    for (const forget of this.onDispose) forget();
    this.built?.dispose();
    this.numbered?.dispose();
    this.twoSided?.dispose();
  }
}

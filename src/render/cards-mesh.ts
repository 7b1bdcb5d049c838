import { BufferAttribute, BufferGeometry } from 'three';
import { CopiesMesh, LeadingAttribute } from './copies-mesh';
import type { Draw } from './draw';
import type { Triangles } from './shape';

const CORNERS = 4;
/** Fewer save nothing. More would cost the main thread more than they save the GPU. */
const LEAST_CARDS = 32;
const MOST_CARDS = 2048;

/**
 * Many copies of two triangles as one instance, with each copy's matrix and colour repeated for its corners. A driver
 * has a cost for each instance, which in a software renderer is more than that of a small card's pixels.
 */
export class CardsMesh extends CopiesMesh {
  private readonly cardMatrices: Float32Array;
  private readonly cardColors: Float32Array;

  constructor(capacity: number, draw: Draw, variant: number) {
    const [matrices, colors] = [16, 3].map((itemSize) => new LeadingAttribute(capacity * CORNERS, itemSize));
    // With a divisor of 0, an attribute moves on with each vertex.
    matrices.meshPerAttribute = colors.meshPerAttribute = 0;
    super(draw, variant, matrices, colors);
    this.geometry = repeatCard(draw.shape.source, capacity);
    this.cardMatrices = new Float32Array(capacity * 16);
    this.cardColors = new Float32Array(capacity * 3);
  }

  static suits({ shape }: Draw, capacity: number): boolean {
    return shape.source.isCard === true && capacity >= LEAST_CARDS && capacity <= MOST_CARDS;
  }

  override get matrices(): Float32Array {
    return this.cardMatrices;
  }

  override get colors(): Float32Array {
    return this.cardColors;
  }

  override commit(count: number): void {
    repeatForCorners(this.cardMatrices, 16, count, this.instanceMatrix.array as Float32Array);
    repeatForCorners(this.cardColors, 3, count, this.instanceColor.array as Float32Array);
    super.commit(count * CORNERS);
    this.count = 1;
    this.geometry.setDrawRange(0, count * 6);
  }

  override dispose(): void {
    this.geometry.dispose();
    super.dispose();
  }
}

function repeatCard({ attributes, indices }: Triangles, count: number): BufferGeometry {
  const geometry = new BufferGeometry();
  for (const [name, { array, itemSize }] of Object.entries(attributes)) {
    const repeated = new Float32Array(count * array.length);
    for (let at = 0; at < repeated.length; at += array.length) repeated.set(array, at);
    geometry.setAttribute(name, new BufferAttribute(repeated, itemSize));
  }
  const allIndices = new Uint16Array(count * 6).map((_none, at) => indices[at % 6] + CORNERS * Math.floor(at / 6));
  return geometry.setIndex(new BufferAttribute(allIndices, 1));
}

function repeatForCorners(items: Float32Array, itemSize: number, count: number, target: Float32Array): void {
  for (let from = 0, to = 0; from < count * itemSize; from += itemSize)
    for (let corner = 0; corner < CORNERS; corner++)
      for (let at = from; at < from + itemSize; at++) target[to++] = items[at];
}

import {
  DataTexture,
  FloatType,
  Mesh,
  RedIntegerFormat,
  RGBAFormat,
  Sphere,
  UnsignedIntType,
  type Material,
} from 'three';
import type { BatchedFields } from '../webgl/hooks';
import { setUpBatch, Variant, type RunMesh } from './copies-mesh';
import type { PoolPage, PoolPlace } from './pool-page';

/**
 * Draws copies of any of a page's shapes in one call, in the order in which they are written. three takes it for a
 * `BatchedMesh`. Each pass has its own, so that no texture is written after the frame has drawn from it.
 */
export class PageMesh extends Mesh implements RunMesh, BatchedFields {
  readonly isBatchedMesh = true;
  readonly boundingSphere = new Sphere();
  readonly capacity: number;
  readonly matrices: Float32Array;
  readonly colors: Float32Array;
  readonly colorStride = 4;
  readonly _matricesTexture: DataTexture;
  readonly _colorsTexture: DataTexture;
  readonly _indirectTexture: DataTexture;
  readonly _multiDrawStarts: Int32Array;
  readonly _multiDrawCounts: Int32Array;
  readonly _multiDrawInstances = null;
  _multiDrawCount = 0;
  /** A wireframe has twice the indices. */
  private indexFactor = 1;

  constructor(
    private readonly page: PoolPage,
    variant: number,
    room: number,
  ) {
    super(page.geometry, page.materials.get((variant & Variant.fading) !== 0, true));
    setUpBatch(this, page.materials, variant);
    // Even, as a matrix's four texels must lie in one row.
    const side = 2 * Math.ceil(Math.sqrt(room) / 2);
    this.capacity = side * side;
    this.matrices = new Float32Array(this.capacity * 16);
    this.colors = new Float32Array(this.capacity * 4).fill(1);
    this._matricesTexture = new DataTexture(this.matrices, 2 * side, 2 * side, RGBAFormat, FloatType);
    this._colorsTexture = new DataTexture(this.colors, side, side, RGBAFormat, FloatType);
    const numbers = new Uint32Array(this.capacity).map((_zero, at) => at);
    this._indirectTexture = new DataTexture(numbers, side, side, RedIntegerFormat, UnsignedIntType);
    this._indirectTexture.needsUpdate = true;
    this._multiDrawStarts = new Int32Array(this.capacity);
    this._multiDrawCounts = new Int32Array(this.capacity);
  }

  setShape(at: number, { start, count }: PoolPlace): void {
    this._multiDrawStarts[at] = start * this.page.geometry.index!.array.BYTES_PER_ELEMENT * this.indexFactor;
    this._multiDrawCounts[at] = count * this.indexFactor;
  }

  commit(count: number): void {
    this.geometry = this.page.geometry;
    this._multiDrawCount = count;
    this._matricesTexture.needsUpdate = this._colorsTexture.needsUpdate = true;
  }

  override onBeforeRender(
    _renderer: unknown,
    _scene: unknown,
    _camera: unknown,
    _geometry: unknown,
    material: Material,
  ): void {
    const factor = (material as { wireframe?: boolean }).wireframe ? 2 : 1;
    for (let at = 0; factor !== this.indexFactor && at < this._multiDrawCount; at++) {
      this._multiDrawStarts[at] *= factor / this.indexFactor;
      this._multiDrawCounts[at] *= factor / this.indexFactor;
    }
    this.indexFactor = factor;
  }

  override dispose(): void {
    for (const texture of [this._matricesTexture, this._colorsTexture, this._indirectTexture]) texture.dispose();
    this.dispatchEvent({ type: 'dispose' });
  }
}

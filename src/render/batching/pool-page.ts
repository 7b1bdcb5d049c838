import { BatchedMesh, type BufferGeometry } from 'three';
import type { MaterialVariants } from '../material-variants';
import type { Shape } from '../shape';

/** A page is copied and uploaded whole each time it grows, which for a larger one would be felt. */
const MOST_VERTICES = 2 ** 18;
const MOST_INDICES = 2 ** 20;

/** Where a shape lies in a page, in indices. It may move when the page takes another. */
export interface PoolPlace {
  readonly page: PoolPage;
  readonly id: number;
  start: number;
  count: number;
}

/** Many distinct shapes in one buffer, so that one call can draw any of them. It serves every camera and light. */
export class PoolPage {
  readonly places = new Set<PoolPlace>();
  /** Only keeps the vertices, and is never drawn. */
  private readonly store: BatchedMesh;
  private vertexRoom: number;
  private indexRoom: number;
  private liveVertices = 0;

  constructor(
    readonly materials: MaterialVariants,
    first: Shape,
  ) {
    this.vertexRoom = first.vertices;
    this.indexRoom = first.indexCount;
    this.store = new BatchedMesh(1, this.vertexRoom, this.indexRoom, materials.spec.base);
  }

  /** It is replaced when the page grows. */
  get geometry(): BufferGeometry {
    return this.store.geometry;
  }

  get bytes(): number {
    const attributes = Object.values(this.geometry.attributes);
    return attributes.reduce((sum, { array }) => sum + array.byteLength, this.indexRoom * 4);
  }

  /** Null when the page is full. */
  addShape(shape: Shape): PoolPlace | null {
    const { store } = this;
    const fits = (): boolean => shape.vertices <= store.unusedVertexCount && shape.indexCount <= store.unusedIndexCount;
    if (!fits() && this.liveVertices < (this.vertexRoom - store.unusedVertexCount) / 2) {
      store.optimize();
      for (const place of this.places) this.locate(place);
    }
    if (!fits()) {
      const vertices = this.vertexRoom - store.unusedVertexCount + shape.vertices;
      const indices = this.indexRoom - store.unusedIndexCount + shape.indexCount;
      if (vertices > MOST_VERTICES || indices > MOST_INDICES) return null;
      this.vertexRoom = Math.max(this.vertexRoom, Math.min(MOST_VERTICES, vertices * 2));
      this.indexRoom = Math.max(this.indexRoom, Math.min(MOST_INDICES, indices * 2));
      store.setGeometrySize(this.vertexRoom, this.indexRoom);
    }
    this.liveVertices += shape.vertices;
    const place = { page: this, id: store.addGeometry(shape.geometry), start: 0, count: 0 };
    this.places.add(place);
    this.locate(place);
    return place;
  }

  removeShape(shape: Shape, place: PoolPlace): void {
    this.store.deleteGeometry(place.id);
    this.places.delete(place);
    this.liveVertices -= shape.vertices;
  }

  dispose(): void {
    this.store.dispose();
  }

  private locate(place: PoolPlace): void {
    ({ start: place.start, count: place.count } = this.store.getGeometryRangeAt(place.id)!);
  }
}

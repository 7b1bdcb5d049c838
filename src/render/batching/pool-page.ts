import {
  BatchedMesh,
  Color,
  Matrix4,
  Sphere,
  type BufferGeometry,
  type Camera,
  type GeometryGroup,
  type Group,
  type Material,
  type Scene,
  type WebGLRenderer,
} from 'three';
import { writeColor, writeMatrix } from './instance-data';
import type { Shape } from '../shape';
import type { Draw } from '../draw';
import type { MaterialVariants } from '../material-variants';
import type { Packing } from './packing';

/** A page is copied and uploaded whole each time it grows, which for a larger one would be felt. */
const MOST_VERTICES = 2 ** 18;
const MOST_INDICES = 2 ** 20;

export interface PoolPlace {
  readonly page: PoolPage;
  readonly geometryId: number;
}

/** The copies of one shape in a page, as entries of the draw list. */
export interface PooledCopies {
  readonly draw: Draw;
  readonly place: PoolPlace | null;
  readonly entries: readonly number[];
  readonly count: number;
}

/** The batches that one pass draws from one page: the solid ones as material 0, or the fading ones as 1. three takes it for a geometry group. */
export class PageFill implements GeometryGroup {
  readonly start = 0;
  readonly count = Infinity;
  readonly batches: PooledCopies[] = [];
  batchCount = 0;
  /** Rises each time the pass packs it. */
  version = 0;

  constructor(
    readonly materialIndex: number,
    readonly packing: Packing,
  ) {}
}

const matrix = new Matrix4();
const numbers = new Float32Array(16 + 3);
const color = new Color();

/**
 * Many distinct shapes in one buffer, drawn by one call. Its instances are filled just before each draw, as its
 * textures upload then, so one copy of the vertices serves every camera and light.
 */
export class PoolPage extends BatchedMesh {
  shapeCount = 0;
  private vertexRoom: number;
  private indexRoom: number;
  private liveVertices = 0;
  private shown = 0;
  private filledWith: PageFill | null = null;
  private filledVersion = -1;

  constructor(
    private readonly variants: MaterialVariants,
    receiveShadow: boolean,
    first: Shape,
  ) {
    super(16, first.vertices, first.triangles * 3, variants.spec.base);
    this.vertexRoom = first.vertices;
    this.indexRoom = first.triangles * 3;
    this.material = [variants.get(false, true)] as unknown as Material;
    this.customDepthMaterial = variants.depthMaterial;
    this.customDistanceMaterial = variants.distanceMaterial;
    this.receiveShadow = receiveShadow;
    this.castShadow = true;
    this.frustumCulled = this.perObjectFrustumCulled = this.sortObjects = false;
    this.boundingSphere = new Sphere();
  }

  get bytes(): number {
    const attributes = Object.values(this.geometry.attributes);
    return attributes.reduce((sum, { array }) => sum + array.byteLength, this.indexRoom * 4);
  }

  /** Returns the shape's geometry id, or -1 when the page is full. It may replace the page's geometry. */
  addShape(shape: Shape): number {
    const fits = (): boolean =>
      shape.vertices <= this.unusedVertexCount && shape.triangles * 3 <= this.unusedIndexCount;
    if (!fits() && this.liveVertices < (this.vertexRoom - this.unusedVertexCount) / 2) this.optimize();
    if (!fits()) {
      const vertices = this.vertexRoom - this.unusedVertexCount + shape.vertices;
      const indices = this.indexRoom - this.unusedIndexCount + shape.triangles * 3;
      if (vertices > MOST_VERTICES || indices > MOST_INDICES) return -1;
      this.vertexRoom = Math.max(this.vertexRoom, Math.min(MOST_VERTICES, vertices * 2));
      this.indexRoom = Math.max(this.indexRoom, Math.min(MOST_INDICES, indices * 2));
      this.setGeometrySize(this.vertexRoom, this.indexRoom);
    }
    this.shapeCount++;
    this.liveVertices += shape.vertices;
    return this.addGeometry(shape.geometry);
  }

  removeShape(shape: Shape, geometryId: number): void {
    this.clearInstances();
    this.deleteGeometry(geometryId);
    this.shapeCount--;
    this.liveVertices -= shape.vertices;
  }

  /** Chooses what the next traversal of the scene finds here. */
  offer(fills: PageFill[]): void {
    const materials = this.material as unknown as Material[];
    for (let at = 0; at < fills.length; at++)
      materials[fills[at].materialIndex] = this.variants.get(fills[at].materialIndex === 1, true);
    this.geometry.groups = fills;
  }

  override onBeforeRender(
    renderer: WebGLRenderer,
    scene: Scene,
    camera: Camera,
    geometry: BufferGeometry,
    material: Material,
    group?: Group,
  ): void {
    // Some versions of three come here from `onBeforeShadow` too, with no group.
    if (group) this.fill(group as unknown as PageFill);
    super.onBeforeRender(renderer, scene, camera, geometry, material, group!);
  }

  override onBeforeShadow(...args: Parameters<BatchedMesh['onBeforeShadow']>): void {
    const [, , , shadowCamera, , , group] = args;
    this.fill(group as unknown as PageFill);
    // three worked this out before the fill moved the origin.
    this.modelViewMatrix.multiplyMatrices(shadowCamera.matrixWorldInverse, this.matrixWorld);
    super.onBeforeShadow(...args);
  }

  private fill(fill: PageFill): void {
    if (fill === this.filledWith && fill.version === this.filledVersion) return;
    this.filledWith = fill;
    this.filledVersion = fill.version;
    const { placements, list, view } = fill.packing;
    let instance = 0;
    for (let at = 0; at < fill.batchCount; at++) {
      const { count, entries, draw, place } = fill.batches[at];
      for (let copy = 0; copy < count; copy++, instance++) {
        const entry = entries[copy];
        if (instance === this.maxInstanceCount) this.setInstanceCount(instance * 2);
        if (instance === this.instanceCount) this.addInstance(place!.geometryId);
        writeMatrix(placements, list.placements[entry], view.eye, 1, list.dithers[entry], numbers, 0);
        writeColor(
          placements,
          list.placements[entry],
          list.levels[entry].firstSlot + draw.slot,
          draw.tint,
          numbers,
          16,
        );
        this.setGeometryIdAt(instance, place!.geometryId);
        this.setMatrixAt(instance, matrix.fromArray(numbers));
        this.setColorAt(instance, color.fromArray(numbers, 16));
        // Hiding and showing is the public way to tell three that the draw ranges have changed.
        this.setVisibleAt(instance, false).setVisibleAt(instance, true);
      }
    }
    for (let spare = instance; spare < this.shown; spare++) this.setVisibleAt(spare, false);
    this.shown = instance;
    this.matrixWorld.setPosition(view.eye);
  }

  private clearInstances(): void {
    for (let instance = this.instanceCount - 1; instance >= 0; instance--) this.deleteInstance(instance);
    if (this.filledWith) this.setInstanceCount(this.maxInstanceCount);
    this.shown = 0;
    this.filledWith = null;
  }
}

import { DynamicDrawUsage, InstancedBufferAttribute, InstancedMesh, Sphere, type Mesh } from 'three';
import type { Draw } from '../draw';
import { drawAsLines } from '../internals';
import type { MaterialVariants } from '../material-variants';
import type { PoolPlace } from './pool-page';

/** Bits that split one draw's copies into separate GL draws. */
export const Variant = {
  fading: 1,
  mirrored: 2,
  receivesShadow: 4,
  oneByOne: 8,
} as const;
export const VARIANT_COUNT = 16;

export const BYTES_PER_COPY = (16 + 3) * 4;

/** A buffer for up to this many copies is uploaded whole, as three allocates for each upload of a range. */
const MOST_UPLOADED_WHOLE = 256;

/** Uploads its first items. It keeps one range for that, as a list that is emptied and filled again is garbage. */
export class LeadingAttribute extends InstancedBufferAttribute {
  constructor(capacity: number, itemSize: number) {
    super(new Float32Array(capacity * itemSize), itemSize);
    this.setUsage(DynamicDrawUsage);
    if (capacity > MOST_UPLOADED_WHOLE) this.addUpdateRange(0, this.array.length);
  }

  override clearUpdateRanges(): void {}
}

/** A mesh that draws a run of copies in one call. three sorts it by the centre of its `boundingSphere`. */
export interface RunMesh extends Mesh {
  readonly boundingSphere: Sphere;
  readonly capacity: number;
  /** 16 numbers for each copy. */
  readonly matrices: Float32Array;
  readonly colors: Float32Array;
  readonly colorStride: number;
  /** Where its copies may have different shapes. */
  setShape?(at: number, place: PoolPlace): void;
  /** Draws the first `count` copies. */
  commit(count: number): void;
  dispose(): void;
}

export function setUpBatch(mesh: Mesh, materials: MaterialVariants, variant: number): void {
  mesh.customDepthMaterial = materials.depthMaterial;
  mesh.customDistanceMaterial = materials.distanceMaterial;
  mesh.receiveShadow = (variant & Variant.receivesShadow) !== 0;
  // Only a shadow pass's own meshes are in the scene during that pass.
  mesh.castShadow = true;
  mesh.frustumCulled = false;
  if ('isLineBasicMaterial' in materials.spec.base) drawAsLines(mesh);
}

/** A stock `InstancedMesh` with its own culling off, so that override materials and post-processing stay right. */
export class CopiesMesh extends InstancedMesh implements RunMesh {
  readonly colorStride = 3;
  override boundingSphere = new Sphere();
  override instanceColor: InstancedBufferAttribute;

  constructor(draw: Draw, variant: number, matrices: InstancedBufferAttribute, colors: InstancedBufferAttribute) {
    super(draw.shape.geometry, draw.materials.get((variant & Variant.fading) !== 0, false), 0);
    this.instanceMatrix = matrices;
    this.instanceColor = colors;
    setUpBatch(this, draw.materials, variant);
  }

  static withRoomFor(capacity: number, draw: Draw, variant: number): CopiesMesh {
    return new CopiesMesh(draw, variant, new LeadingAttribute(capacity, 16), new LeadingAttribute(capacity, 3));
  }

  get capacity(): number {
    return this.instanceMatrix.count;
  }

  get matrices(): Float32Array {
    return this.instanceMatrix.array as Float32Array;
  }

  get colors(): Float32Array {
    return this.instanceColor.array as Float32Array;
  }

  commit(count: number): void {
    this.count = count;
    upload(this.instanceMatrix, count);
    upload(this.instanceColor, count);
  }
}

function upload(attribute: InstancedBufferAttribute, count: number): void {
  if (attribute.updateRanges.length > 0) attribute.updateRanges[0].count = count * attribute.itemSize;
  attribute.needsUpdate = true;
}

import { DynamicDrawUsage, InstancedBufferAttribute, InstancedMesh, Sphere } from 'three';
import type { Draw } from '../draw';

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

/** A stock `InstancedMesh` with its own culling off, so that override materials and post-processing stay right. */
export class CopiesMesh extends InstancedMesh {
  /** three sorts by its centre. */
  override boundingSphere = new Sphere();
  override instanceColor: InstancedBufferAttribute;

  constructor(draw: Draw, variant: number, matrices: InstancedBufferAttribute, colors: InstancedBufferAttribute) {
    super(draw.shape.geometry, draw.materials.get((variant & Variant.fading) !== 0, false), 0);
    this.instanceMatrix = matrices;
    this.instanceColor = colors;
    this.customDepthMaterial = draw.materials.depthMaterial;
    this.customDistanceMaterial = draw.materials.distanceMaterial;
    this.receiveShadow = (variant & Variant.receivesShadow) !== 0;
    // Only a shadow pass's own meshes are in the scene during that pass.
    this.castShadow = true;
    this.frustumCulled = false;
  }

  static withRoomFor(capacity: number, draw: Draw, variant: number): CopiesMesh {
    return new CopiesMesh(draw, variant, new LeadingAttribute(capacity, 16), new LeadingAttribute(capacity, 3));
  }

  get matrices(): Float32Array {
    return this.instanceMatrix.array as Float32Array;
  }

  get colors(): Float32Array {
    return this.instanceColor.array as Float32Array;
  }

  /** Draws the first `count` copies. */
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

import { DynamicDrawUsage, InstancedBufferAttribute, InstancedMesh, Sphere } from 'three';
import type { Draw } from './draw';
import { Form } from './finish';

/** Bits that split one draw's copies into separate GL draws. */
export const Variant = { mirrored: 1, fading: 2, receivesShadow: 4, oneByOne: 8, cornerLit: 16 } as const;
export const VARIANT_COUNT = 32;

export function formOf(variant: number): Form {
  return variant & Variant.fading ? Form.fading : variant & Variant.cornerLit ? Form.cornerLit : Form.solid;
}

export const BYTES_PER_COPY = (16 + 3) * 4;

/** A stock `InstancedMesh` with its own culling off, so that override materials and post-processing stay right. */
export class CopiesMesh extends InstancedMesh {
  /** three sorts by its centre. */
  override boundingSphere = new Sphere();
  override instanceColor: InstancedBufferAttribute;

  constructor(draw: Draw, variant: number, matrices: InstancedBufferAttribute, colors: InstancedBufferAttribute) {
    super(draw.shape.geometry, draw.finish.materialFor(formOf(variant), false), 0);
    this.instanceMatrix = matrices;
    this.instanceColor = colors;
    this.customDepthMaterial = draw.finish.depthMaterial;
    this.customDistanceMaterial = draw.finish.distanceMaterial;
    this.receiveShadow = (variant & Variant.receivesShadow) !== 0;
    // Only a shadow pass's own meshes are in the scene during that pass.
    this.castShadow = true;
    this.frustumCulled = false;
  }

  static withRoomFor(capacity: number, draw: Draw, variant: number): CopiesMesh {
    const attribute = (itemSize: number): InstancedBufferAttribute =>
      new InstancedBufferAttribute(new Float32Array(capacity * itemSize), itemSize).setUsage(DynamicDrawUsage);
    return new CopiesMesh(draw, variant, attribute(16), attribute(3));
  }

  get matrices(): Float32Array {
    return this.instanceMatrix.array as Float32Array;
  }

  get colors(): Float32Array {
    return this.instanceColor.array as Float32Array;
  }

  private readonly matrixRange = { start: 0, count: 0 };
  private readonly colorRange = { start: 0, count: 0 };

  /** Draws the first `count` copies, and uploads only those. */
  commit(count: number): void {
    this.count = count;
    this.matrixRange.count = count * 16;
    this.colorRange.count = count * 3;
    this.instanceMatrix.updateRanges[0] = this.matrixRange;
    this.instanceColor.updateRanges[0] = this.colorRange;
    this.instanceMatrix.needsUpdate = this.instanceColor.needsUpdate = true;
  }
}

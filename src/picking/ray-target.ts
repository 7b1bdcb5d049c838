import type { BufferGeometry, Intersection, Material, Matrix4 } from 'three';

/** Something of a model that a ray may hit. */
export interface RayTarget {
  /** -1 where it is of several parts. */
  readonly part: number;
  /** Absent where the app's own mesh for the part is at hand, which is exact. */
  readonly mesh?: TargetMesh;
}

export interface TargetMesh {
  readonly geometry: BufferGeometry;
  readonly material: Material;
  /** To the model's space. */
  readonly matrix: Matrix4;
  /** How far it may lie from the source, in model units. */
  readonly error: number;
  /** For a hit whose point is in the model's space. */
  partAt(hit: Pick<Intersection, 'face' | 'point'>): number;
}

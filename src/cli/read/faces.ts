import { MOST_TRIANGLES } from './input';
import type { Material } from './material';

/** Cutting a larger polygon into triangles may take minutes. */
const MOST_CORNERS = 50_000;

/** One attribute: a list of values, and for each corner of each face the number of its value, or -1. */
export class CornerValues {
  values: number[] = [];
  indices: number[] = [];

  constructor(readonly itemSize: number) {}

  get count(): number {
    return this.values.length / this.itemSize;
  }
}

/** The faces from `firstFace` until the next run's. */
export interface FaceRun {
  firstFace: number;
  part: number;
  material: Material;
}

/** What OBJ, PLY and STL have in common: polygons, with attributes that may each have their own indices. */
export class Faces {
  readonly positions = new CornerValues(3);
  readonly normals = new CornerValues(3);
  /** With v from the bottom of the image. */
  readonly uvs = new CornerValues(2);
  /** sRGB, from 0 to 1. */
  readonly colors = new CornerValues(3);
  /** For each face, how many corners it and all before it have. */
  readonly ends: number[] = [];
  readonly runs: FaceRun[] = [];
  readonly partNames: string[] = [];
  triangleCount = 0;

  /** Those that the positions' indices have gained since the last face ended. */
  get openCorners(): number {
    return this.positions.indices.length - (this.ends.at(-1) ?? 0);
  }

  endFace(): void {
    const corners = this.openCorners;
    if (corners > MOST_CORNERS) throw new Error(`a face has ${corners} corners, and the limit is ${MOST_CORNERS}`);
    this.ends.push(this.positions.indices.length);
    checkCounts({ triangles: (this.triangleCount += Math.max(0, corners - 2)) });
  }

  /** Gives the faces from here on a part and a material. */
  startRun(part: number, material: Material): void {
    this.runs.push({ firstFace: this.ends.length, part, material });
  }
}

export function checkCounts({ triangles = 0, vertices = 0 }: { triangles?: number; vertices?: number }): void {
  if (triangles > MOST_TRIANGLES || vertices > 3 * MOST_TRIANGLES) {
    throw new Error(
      `it has over ${MOST_TRIANGLES} triangles or ${3 * MOST_TRIANGLES} vertices, which is the limit for a file. Split it into files`,
    );
  }
}

/** For colours of no stated range, which tools write from 0 to 1 or from 0 to 255. */
export function guessColorRange(values: readonly number[]): number {
  return values.some((value) => value >= 2) ? 255 : 1;
}

import { boxCenter, boxRadius, emptyBox, growBoxByPoints, type Box } from '../core/box';
import type { Steps } from '../core/sliced-jobs';
import { listSource, type LevelTree } from '../levels/level-tree';
import { mergeMeshes, type MeshRange } from '../levels/merge-meshes';
import type { Primitive } from '../levels/source-model';
import type { User } from './user';

const NUMBERS_PER_STEP = 300_000;

/** Triangles merged into one space, shared by all who have the same ones. */
export class Model {
  readonly triangles: number;
  /** These three are set by `prepare`. */
  primitives: Primitive[] = [];
  readonly bounds: Box = emptyBox();
  radius = 0;
  /** What is wrong with it, and in which parts. */
  fault: { message: string; parts: Set<number> | null } | null = null;
  /** Rises when a build is finished. */
  version = 0;
  /** Those who draw it, each with a count of its copies. */
  readonly users = new Map<User, number>();
  private readonly preparation: Steps;

  /** With `isLines`, its triangles stand for line segments. */
  constructor(
    ranges: MeshRange[],
    readonly isLines: boolean,
  ) {
    this.triangles = ranges.reduce((sum, range) => sum + range.count / 3, 0);
    this.preparation = this.merge(ranges);
  }

  get copies(): number {
    let copies = 0;
    for (const count of this.users.values()) copies += count;
    return copies;
  }

  /** Any number of jobs may run this; the work is done once. */
  *prepare(): Steps {
    while (!this.preparation.next().done) yield;
  }

  /** A tree's finest levels hold the same triangles in another order, so one copy serves both. */
  shareSourceWith(tree: LevelTree): void {
    this.primitives = listSource(tree);
  }

  /** Tells the users that a worker has finished something for it, or has failed to. */
  announce(cause?: Error): void {
    this.version++;
    for (const user of this.users.keys()) user.wakeInTurn();
    if (!cause) return;
    const message = `r3f-lod: a model is drawn at full detail, as its levels could not be built: ${cause.message}`;
    this.users.keys().next().value?.fail(new Error(message, { cause }));
  }

  dispose(): void {}

  private *merge(ranges: MeshRange[]): Steps {
    try {
      this.primitives = yield* mergeMeshes(ranges);
    } catch (error) {
      this.fault = { message: (error as Error).message, parts: null };
    }
    for (const positions of this.slicePositions()) yield void growBoxByPoints(this.bounds, positions);
    if (!this.fault && !Number.isFinite(boxRadius(this.bounds))) {
      const parts = new Set<number>();
      for (const primitive of this.primitives) {
        const { array } = primitive.attributes.position;
        array.forEach((value, at) => Number.isFinite(value) || parts.add(primitive.parts[Math.floor(at / 3)]));
      }
      this.fault = { message: 'it has a position that is NaN or infinite. Mend its geometry or its transform', parts };
    }
    for (const positions of this.slicePositions()) yield this.growRadius(positions);
  }

  private growRadius(positions: Float32Array): void {
    const [x, y, z] = boxCenter(this.bounds);
    let squared = this.radius ** 2;
    for (let at = 0; at < positions.length; at += 3) {
      squared = Math.max(
        squared,
        (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2,
      );
    }
    this.radius = Math.sqrt(squared);
  }

  private *slicePositions(): Generator<Float32Array> {
    for (const { attributes } of this.primitives) {
      const { array } = attributes.position;
      for (let from = 0; from < array.length; from += NUMBERS_PER_STEP)
        yield array.subarray(from, from + NUMBERS_PER_STEP);
    }
  }
}

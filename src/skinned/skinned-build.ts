import type { Remote } from 'comlink';
import { BufferAttribute, type BufferGeometry } from 'three';
import type { Builder } from '../worker/builder';
import { joinRuns, type SkinnedLevel, type Rig } from '../levels/skinned/skinned-model';
import type { Draw, DrawLevel } from '../render/draw';
import { describeMaterials, readTextures, type DescribedMaterials } from '../sources/built/source-material';
import type { WorkerPool, WorkerTask } from '../worker/worker-pool';
import { bufferOf } from '../graph/watch/attributes';
import type { MeshWatch } from '../graph/watch/mesh-watch';
import type { SkinnedShape } from './read-skinned';
import type { Backend } from '../render/backend';

const TEXTURE_SIZE_PX = 512;

/** A skinned mesh's level, as selection knows it. No batch draws it: three draws the mesh, with that level's triangles. */
export class PosedLevel implements DrawLevel {
  readonly kind: string;
  readonly triangles: number;
  readonly error: number;
  readonly runCount: number;
  readonly draws: Draw[] = [];
  readonly firstSlot = 0;
  readonly clusters = null;
  /** So that copies are listed one by one. */
  readonly blended = true;

  constructor(
    readonly number: number,
    { error, runs }: SkinnedLevel,
  ) {
    this.kind = number === 0 ? 'source' : 'mesh';
    this.triangles = runs.reduce((sum, run) => sum + run.length / 3, 0);
    this.error = error;
    this.runCount = runs.filter((run) => run.length > 0).length;
  }
}

/** The levels of all skinned meshes with the same vertices and bones. */
export class SkinnedBuild implements WorkerTask {
  /** A copy of the source's vertices, with a group for each material of each level. */
  readonly geometry: BufferGeometry;
  /** These two are set when it is finished. */
  rig: Rig | null = null;
  levels: PosedLevel[] = [];
  failure: Error | null = null;
  private readonly triangles: number;
  private input: { shape: SkinnedShape; described: DescribedMaterials } | null;

  constructor(
    { mesh, runs, triangles }: MeshWatch,
    shape: SkinnedShape,
    private readonly workers: WorkerPool,
    private readonly backend: Backend,
  ) {
    this.input = { shape, described: describeMaterials(runs.map(({ material }) => material)) };
    this.geometry = mesh.geometry.clone();
    this.triangles = triangles;
    workers.add(this);
  }

  get bytes(): number {
    const { index, attributes, morphAttributes } = this.geometry;
    const all = [index ?? [], Object.values(attributes), ...Object.values(morphAttributes)].flat();
    return [...new Set(all.map(bufferOf))].reduce((sum, { array }) => sum + array.byteLength, 0);
  }

  usefulness(): number {
    return this.triangles;
  }

  async run(builder: Remote<Builder>): Promise<void> {
    const { shape, described } = this.input!;
    this.input = null;
    const textures = await readTextures(
      described.textures,
      described.textures.map(() => TEXTURE_SIZE_PX),
      this.backend,
    );
    const { rig, levels } = await builder.buildSkinned({ ...shape, materials: described.materials, textures });

    const { geometry } = this;
    const runs = levels.flatMap((level) => level.runs);
    geometry.setIndex(new BufferAttribute(joinRuns(runs), 1)).setDrawRange(0, Infinity);
    geometry.clearGroups();
    runs.reduce((start, { length }, group) => (geometry.addGroup(start, length, group), start + length), 0);
    this.levels = levels.map((level, number) => new PosedLevel(number, level));
    this.rig = rig;
  }

  fail(cause: Error): void {
    const message = `r3f-lod: an animated mesh is drawn at full detail, as its levels could not be built: ${cause.message}`;
    this.failure = new Error(message, { cause });
  }

  dispose(): void {
    this.workers.cancel(this);
    this.geometry.dispose();
  }
}

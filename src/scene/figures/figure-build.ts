import type { Remote } from 'comlink';
import { BufferAttribute, type BufferGeometry } from 'three';
import type { Builder } from '../../worker/builder';
import { joinRuns, type FigureLevel, type Rig } from '../../levels/figure/figure-model';
import type { Draw, DrawLevel } from '../../render/draw';
import type { Library } from '../models/library';
import { describeSlots, type SourceLook } from '../models/source-material';
import type { WorkerTask } from '../models/worker-pool';
import { bufferOf } from '../watch/attributes';
import type { MeshWatch } from '../watch/mesh-watch';
import type { World } from '../world';
import type { FigureShape } from './read-figure';

const TEXTURE_SIZE_PX = 512;

/** A figure's level, as selection knows it. No batch draws it: three draws the mesh, with that level's triangles. */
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
    { error, runs }: FigureLevel,
  ) {
    this.kind = number === 0 ? 'source' : 'mesh';
    this.triangles = runs.reduce((sum, run) => sum + run.length / 3, 0);
    this.error = error;
    this.runCount = runs.filter((run) => run.length > 0).length;
  }
}

/** The levels of all figures with the same vertices and bones. */
export class FigureBuild implements WorkerTask {
  /** A copy of the source's vertices, with a group for each material of each level. */
  readonly geometry: BufferGeometry;
  /** These two are set when it is finished. */
  rig: Rig | null = null;
  levels: PosedLevel[] = [];
  failure: Error | null = null;
  private readonly triangles: number;
  private input: { shape: FigureShape; look: SourceLook } | null;

  constructor(
    { mesh, runs, triangles }: MeshWatch,
    shape: FigureShape,
    private readonly world: World,
    private readonly library: Library,
  ) {
    const slots = runs.map(({ material }) => ({ material, castShadow: false, receiveShadow: false }));
    this.input = { shape, look: describeSlots(slots, null) };
    this.geometry = mesh.geometry.clone();
    this.triangles = triangles;
    library.workers.add(this);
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
    const { shape, look } = this.input!;
    this.input = null;
    const textures = await this.library.readTextures(look.textures, TEXTURE_SIZE_PX);
    const { rig, levels } = await builder.buildFigure({ ...shape, materials: look.materials, textures });

    const { geometry } = this;
    const runs = levels.flatMap((level) => level.runs);
    geometry.setIndex(new BufferAttribute(joinRuns(runs), 1)).setDrawRange(0, Infinity);
    geometry.clearGroups();
    runs.reduce((start, { length }, group) => (geometry.addGroup(start, length, group), start + length), 0);
    this.levels = levels.map((level, number) => new PosedLevel(number, level));
    this.rig = rig;
    this.world.population.version++;
  }

  fail(cause: Error): void {
    const message = `r3f-lod: an animated mesh is drawn at full detail, as its levels could not be built: ${cause.message}`;
    this.failure = new Error(message, { cause });
    this.world.population.version++;
  }

  dispose(): void {
    this.library.workers.cancel(this);
    this.geometry.dispose();
  }
}

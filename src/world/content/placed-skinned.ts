import { Matrix4, type Mesh } from 'three';
import { boxRadius, emptyBox } from '../../core/box';
import type { Population } from '../../core/population';
import type { NodeWatch } from '../../graph/watch/node-watch';
import { followMatrix, unknownPose } from '../../graph/watch/pose-watch';
import { Pose } from '../../skinned/pose';
import type { SkinnedBuild } from '../../skinned/skinned-build';
import type { SkinnedLevels } from '../../skinned/skinned-levels';
import type { Component } from '../handle/component';
import { Copies } from './copies';
import type { Crowd } from './crowd';
import type { LooseThings } from './loose-things';
import type { Levels, Placeable } from './placeable';

const matrix = new Matrix4();
const posedBounds = emptyBox();

/** One skinned or morphed mesh in the selection, with the bounds and errors of its present pose. */
export class PlacedSkinned implements Placeable {
  moves = 0;
  readonly version = 0;
  /** three asks the mesh itself. */
  readonly castsShadow = true;
  readonly repeater = null;
  /** Null until its levels are at hand. Till then three draws it as it is. */
  copies: Copies | null = null;
  build: SkinnedBuild | null = null;
  /** What three draws, by copy. */
  meshes: readonly Mesh[] = [];
  /** For each run of triangles, its place among the mesh's materials. */
  materialNumbers: number[] = [];
  private pose!: Pose;
  private readonly root = { index: 0, bounds: emptyBox(), radius: 0, thresholds: [0], children: [] };
  private readonly knownMatrix = unknownPose();

  constructor(
    private readonly node: NodeWatch,
    private readonly levels: SkinnedLevels,
    private readonly component: Component,
    private readonly loose: LooseThings,
    private readonly population: Population<Crowd>,
    private readonly onDispose: () => void,
  ) {}

  get isShown(): boolean {
    return this.node.isShown;
  }

  getMatrix(target: Matrix4): Matrix4 {
    return this.node.matrixTo(null, target);
  }

  acquireLevels(): Levels {
    const { levels } = this.build!;
    const root = Object.assign(this.root, { levels, sourceTriangles: levels[0].triangles });
    const hierarchy = { root, regionCount: 1, metric: 'error', fallbacks: null, provisional: false } as const;
    return { hierarchy, sources: [null], colors: [], release() {} };
  }

  /** Call before each render. */
  follow(): void {
    const build = this.levels.follow();
    if (build?.failure) this.component.user.fail(build.failure);
    const ready = build?.rig ? build : null;
    if (ready !== this.build) this.use(ready);
    if (ready) this.followPose(ready);
  }

  refresh(): void {
    this.copies?.refresh();
    this.meshes = this.loose.objectsOf(this.node) as Mesh[];
  }

  dispose(): void {
    this.use(null);
    this.levels.dispose();
    this.onDispose();
  }

  private use(build: SkinnedBuild | null): void {
    const watch = this.node.mesh!;
    this.copies?.dispose();
    this.copies = watch.posedBounds = null;
    this.build = build;
    if (!build) return;
    this.copies = new Copies(this, this.component, this.population);
    this.materialNumbers = watch.runs.map(({ material }) => [watch.mesh.material].flat().indexOf(material.material));
    this.pose = new Pose(build.rig!);
    this.root.thresholds = build.levels.map(({ error }) => error);
    this.knownMatrix.fill(Infinity);
  }

  private followPose({ levels }: SkinnedBuild): void {
    const { pose, root } = this;
    const { errorScale } = pose;
    const watch = this.node.mesh!;
    pose.follow(watch.mesh);
    watch.posedBounds = pose.bounds;
    pose.bounds.min.toArray(posedBounds, 0);
    pose.bounds.max.toArray(posedBounds, 3);
    let hasChanged = pose.errorScale !== errorScale;
    for (let at = 0; at < 6; at++) {
      hasChanged ||= !Object.is(root.bounds[at], posedBounds[at]);
      root.bounds[at] = posedBounds[at];
    }
    root.radius = boxRadius(root.bounds);
    for (let at = 0; at < levels.length; at++) root.thresholds[at] = levels[at].error * pose.errorScale;
    if (followMatrix(this.knownMatrix, this.getMatrix(matrix))) {
      this.moves++;
      this.refresh();
    }
    const { ids } = this.copies!;
    for (let copy = 0; hasChanged && copy < ids.length; copy++) this.population.refit(ids[copy]);
  }
}

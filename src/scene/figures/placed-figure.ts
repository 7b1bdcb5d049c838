import { Matrix4, type Mesh } from 'three';
import { boxRadius, emptyBox } from '../../core/box';
import type { Outfit } from '../models/outfit';
import type { Owner } from '../placing/owner';
import { PlacedPiece } from '../placing/placed-piece';
import { Piece } from '../template/piece';
import type { NodeWatch } from '../watch/node-watch';
import { followMatrix, unknownPose } from '../watch/pose-watch';
import type { FigureBuild } from './figure-build';
import { Pose } from './pose';

const matrix = new Matrix4();
const posedBounds = emptyBox();

/** The copies of one figure in the selection, with the bounds and errors of its present pose. */
export class PlacedFigure extends PlacedPiece {
  override readonly isPlanned = false;
  /** What three draws, by copy. */
  meshes: readonly Mesh[] = [];
  /** For each run of triangles, its place among the mesh's materials. */
  readonly materialNumbers: number[];
  private readonly pose: Pose;
  private readonly outfit: Outfit;
  private readonly root;
  private readonly knownMatrix = unknownPose();

  constructor(
    node: NodeWatch,
    readonly build: FigureBuild,
    owner: Owner,
  ) {
    super(new Piece(node), owner);
    const { levels, rig } = build;
    const thresholds = levels.map(({ error }) => error);
    const sourceTriangles = levels[0].triangles;
    const { mesh, runs } = node.mesh!;
    this.materialNumbers = runs.map(({ material }) => [mesh.material].flat().indexOf(material.material));
    this.pose = new Pose(rig!);
    this.root = { index: 0, bounds: emptyBox(), radius: 0, thresholds, levels, children: [], sourceTriangles };
    const hierarchy = { root: this.root, regionCount: 1, metric: 'error', standIns: null, provisional: false } as const;
    this.outfit = { hierarchy, colors: [], release(): void {} };
    owner.placed.set(this.piece, this);
  }

  /** Call before each render. */
  followPose(): void {
    const { pose, root, piece } = this;
    const { errorScale } = pose;
    const watch = piece.anchor.mesh!;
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
    for (let at = 0; at < root.levels.length; at++) root.thresholds[at] = root.levels[at].error * pose.errorScale;

    if (followMatrix(this.knownMatrix, piece.getMatrix(matrix))) this.refresh(true);
    for (let copy = 0; hasChanged && copy < this.ids.length; copy++) this.owner.world.population.refit(this.ids[copy]);
  }

  override refresh(ownerMoved: boolean): void {
    super.refresh(ownerMoved, false);
    this.meshes = this.owner.loose.objectsOf(this.piece.anchor) as Mesh[];
    // three asks the mesh itself.
    for (let at = 0; at < this.crowds.length; at++) this.crowds[at].castsShadow = true;
  }

  override dispose(): void {
    super.dispose();
    this.piece.anchor.mesh!.posedBounds = null;
    this.owner.placed.delete(this.piece);
  }

  protected override createOutfit(): Outfit {
    return this.outfit;
  }
}

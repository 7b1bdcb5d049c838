import { Object3D, type Matrix4, type Mesh } from 'three';
import { readPartName } from '../../core/part-info';
import { FadeGroup, KitGroup } from '../groups';
import { Change } from './change';
import { MeshWatch } from './mesh-watch';
import { followPose, unknownPose } from './pose-watch';
import type { Watches } from './watches';

const DRAWABLE_FLAGS = ['isMesh', 'isLine', 'isPoints', 'isSprite', 'isLight'];
/** One for all leaves, so that polling them finds it in the cache. */
const NO_CHILDREN: readonly NodeWatch[] = [];

/** What the kit knows of one object in a model's graph. */
export class NodeWatch {
  children: readonly NodeWatch[] = NO_CHILDREN;
  visible: boolean;
  /** Once it has moved or been hidden by itself, it is never merged with its siblings again. */
  isJoint = false;
  readonly mesh: MeshWatch | null;
  /** True when all that is under it is left to three. */
  readonly isBoundary: boolean;
  /** True when three must meet it in every frame, unless a batch draws it. */
  readonly needsThree: boolean;
  /** A `<DitherFade>` in a model that is drawn as copies hides and shows at once. */
  private readonly isSwitch: boolean;
  private readonly pose = unknownPose();

  /** A root is only a list of children: its own transform and visibility are its component's concern. */
  constructor(
    readonly object: Object3D,
    readonly parent: NodeWatch | null,
    private readonly isMounted: boolean,
    private readonly watches: Watches,
  ) {
    this.isSwitch = !isMounted && object instanceof FadeGroup;
    this.visible = !parent || this.readVisible();
    const isSelfDriven = object instanceof KitGroup || 'isLOD' in object || !object.matrixWorldAutoUpdate;
    const ordersChildren = 'isGroup' in object && object.renderOrder !== 0;
    this.isBoundary = parent !== null && isMounted && (isSelfDriven || ordersChildren);
    this.mesh =
      ('isMesh' in object || 'isLineSegments' in object) && !this.isBoundary
        ? new MeshWatch(object as Mesh, isMounted, watches)
        : null;
    const hasOwnUpdate = isMounted && object.updateMatrixWorld !== Object3D.prototype.updateMatrixWorld;
    this.needsThree =
      parent !== null && (this.isBoundary || hasOwnUpdate || DRAWABLE_FLAGS.some((flag) => flag in object));
    if (parent) followPose(this.pose, object);
    this.followChildren();
  }

  get name(): string {
    return readPartName(this.object);
  }

  get isShown(): boolean {
    return this.visible && (this.parent?.isShown ?? true);
  }

  /** Returns bits of `Change`. After `Change.children`, call `followChildren`. */
  poll(thorough: boolean): number {
    const { object, children } = this;
    let change = this.mesh ? this.mesh.poll(thorough) : 0;
    if (this.parent) {
      if (followPose(this.pose, object)) change |= Change.pose;
      const visible = this.readVisible();
      if (visible !== this.visible) change |= Change.visibility;
      this.visible = visible;
    }
    if (this.isBoundary) return change;
    const actual = object.children;
    let isSame = actual.length === children.length;
    for (let at = 0; isSame && at < children.length; at++) isSame = actual[at] === children[at].object;
    return isSame ? change : change | Change.children;
  }

  /** Watches the object's present children, and returns the watches of those that have left. */
  followChildren(): NodeWatch[] {
    if (this.isBoundary || this.object.children.length + this.children.length === 0) return [];
    const known = new Map(this.children.map((child) => [child.object, child]));
    this.children = this.object.children.map((object) => {
      const child = known.get(object) ?? new NodeWatch(object, this, this.isMounted, this.watches);
      known.delete(object);
      return child;
    });
    return [...known.values()];
  }

  /** This node and all under it, parents first. */
  list(nodes: NodeWatch[] = []): NodeWatch[] {
    nodes.push(this);
    for (const child of this.children) child.list(nodes);
    return nodes;
  }

  isUnder(ancestor: NodeWatch): boolean {
    return this === ancestor || (this.parent?.isUnder(ancestor) ?? false);
  }

  /** From this node's space to an ancestor's, or to the root's. */
  matrixTo(ancestor: NodeWatch | null, target: Matrix4): Matrix4 {
    if (this === ancestor || !this.parent) return target.identity();
    return this.parent.matrixTo(ancestor, target).multiply(this.object.matrix);
  }

  private readVisible(): boolean {
    return this.isSwitch ? (this.object as FadeGroup).isWanted : this.object.visible;
  }
}

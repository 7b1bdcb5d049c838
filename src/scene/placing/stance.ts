import type { Gate } from '../../core/dither';
import type { Ancestor } from '../watch/ancestry';
import { followPose, unknownPose } from '../watch/pose-watch';
import { readShadowBits } from '../watch/shadow-bits';
import type { World } from '../world';
import type { LODGroup } from './lod-group';

/**
 * Where a component's group stands, and what its parents hand down to it. It is a base class, so that the poll of each
 * component in each frame reads one object.
 */
export abstract class Stance {
  isShown = true;
  gate: Gate | null = null;
  protected hasMoved = true;
  private ancestor: Ancestor | null = null;
  private readonly pose = unknownPose();
  private shadows = 0;
  private isSealed = false;

  constructor(
    readonly group: LODGroup,
    readonly world: World,
  ) {}

  abstract wake(): void;

  protected pollStance(): void {
    const { group } = this;
    if (followPose(this.pose, group)) this.move();
    else if (group.parent !== this.ancestor?.object || readShadowBits(group) !== this.shadows) this.wake();
  }

  /** Tells whether the group's shadow flags have changed. */
  protected followStance(): boolean {
    const { group, world, shadows } = this;
    if (group.parent !== (this.ancestor?.object ?? null)) {
      this.leaveParent();
      this.ancestor = group.parent && world.ancestry.join(group.parent, this.move);
      this.hasMoved = true;
      this.setSealed(this.isSealed);
    }
    if (followPose(this.pose, group)) this.hasMoved = true;
    this.isShown = group.ownVisible && (this.ancestor?.isShown ?? false);
    this.gate = world.veils.outerGateOf(group) ?? this.ancestor?.gate ?? null;
    this.shadows = readShadowBits(group);
    return this.shadows !== shadows;
  }

  /** Sealed while batches draw all that is in the group, so that three need not visit it. */
  protected setSealed(isSealed: boolean): void {
    this.isSealed = isSealed;
    this.ancestor?.bypass.set(this.group, isSealed);
  }

  protected leaveParent(): void {
    this.ancestor?.bypass.set(this.group, false);
    if (this.ancestor) this.world.ancestry.leave(this.ancestor, this.move);
  }

  private readonly move = (): void => {
    this.hasMoved = true;
    this.wake();
  };
}

import { LEVEL_BITS } from '../../core/level-numbers';
import type { Placements } from '../../core/placements';
import type { Polled } from '../../core/roster';
import type { Graph } from '../../graph/graph';
import { followPose, unknownPose } from '../../graph/watch/pose-watch';
import { readShadowBits } from '../../graph/watch/shadow-bits';
import type { Ancestor, Ancestry } from '../ancestry';
import type { Component } from './component';
import type { LODGroup } from './lod-group';

/** Watches where a component's group stands, what its parents hand down, and its graph. A quiet frame reads no more. */
export class GroupWatch implements Polled {
  graph: Graph | null = null;
  /** The one placement of a set of authored levels, whose hidden levels need not be watched. */
  authoredId = -1;
  private readonly group: LODGroup;
  private readonly pose = unknownPose();
  private ancestor: Ancestor | null = null;
  private shadows = 0;
  private isSealed = false;

  constructor(
    private readonly component: Component,
    private readonly ancestry: Ancestry,
    private readonly placements: Placements<unknown>,
  ) {
    this.group = component.group;
  }

  poll(thorough: boolean): void {
    const { group, authoredId } = this;
    if (followPose(this.pose, group)) this.move();
    else if (group.parent !== this.ancestor?.object || readShadowBits(group) !== this.shadows)
      this.component.user.wake();
    this.graph?.poll(thorough, authoredId < 0 ? null : this.placements.levels[authoredId] & LEVEL_BITS);
  }

  /** Brings the component up to date, and tells whether the group's shadow flags have changed. */
  follow(): boolean {
    const { group, component, ancestry, shadows } = this;
    if (group.parent !== (this.ancestor?.object ?? null)) {
      this.leaveParent();
      this.ancestor = group.parent && ancestry.join(group.parent, this.move);
      this.ancestor?.bypass.set(group, this.isSealed);
      component.hasMoved = true;
    }
    if (followPose(this.pose, group)) component.hasMoved = true;
    component.isShown = group.ownVisible && (this.ancestor?.isShown ?? false);
    component.gate = ancestry.overrides.outerGateOf(group) ?? this.ancestor?.gate ?? null;
    this.shadows = readShadowBits(group);
    return this.shadows !== shadows;
  }

  /** Sealed while batches draw all that is in the group, so that three need not visit it. */
  setSealed(isSealed: boolean): void {
    if (isSealed !== this.isSealed) this.ancestor?.bypass.set(this.group, isSealed);
    this.isSealed = isSealed;
  }

  leaveParent(): void {
    this.ancestor?.bypass.set(this.group, false);
    if (this.ancestor) this.ancestry.leave(this.ancestor, this.move);
    this.ancestor = null;
  }

  private readonly move = (): void => {
    this.component.hasMoved = true;
    this.component.user.wake();
  };
}

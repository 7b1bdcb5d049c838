import { moveShare } from '../core/dither';
import type { FadeGroup } from '../graph/groups';
import type { Overrides } from '../style/overrides';

/** A world's `<DitherFade>`s. */
export class Fades {
  isMoving = false;
  private readonly groups = new Set<FadeGroup>();

  constructor(private readonly overrides: Overrides) {}

  /** Returns what undoes it. */
  add(group: FadeGroup): () => void {
    this.groups.add(group);
    this.overrides.setFade(group, group.gate);
    return () => {
      this.groups.delete(group);
      this.overrides.setFade(group, null);
    };
  }

  /** Tells whether anything inside them looks different now. `worldDuration` is in seconds. */
  advance(seconds: number, worldDuration: number): boolean {
    let hasChanged = (this.isMoving = false);
    if (this.groups.size === 0) return false;
    for (const group of this.groups) {
      const { gate } = group;
      const { parent, ownTo } = gate;
      gate.parent = this.overrides.outerGateOf(group) ?? this.overrides.gateWithin(group.parent);
      group.setShare(moveShare(group.share, group.isWanted, seconds, gate.duration ?? worldDuration));
      hasChanged ||= gate.ownTo !== ownTo || gate.parent !== parent;
      this.isMoving ||= group.share !== Number(group.isWanted);
    }
    return hasChanged;
  }
}

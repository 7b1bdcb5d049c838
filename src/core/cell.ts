import { emptyBox, type Box } from './box';
import { NO_LEVEL } from './level-numbers';

const NEVER = -2;

/** A node of the spatial index: a leaf with members, or a split of space in two by the members' centres. */
export class Cell {
  /** Holds every member whole, so neighbours overlap. */
  readonly bounds: Box = emptyBox();
  count = 0;
  leastScale = 1;
  mostScale = 1;
  /** All members' flags, or-ed. */
  flags = 0;
  members: number[] = [];
  low: Cell | null = null;
  high: Cell | null = null;
  axis = 0;
  split = 0;
  /** True until the fields above have followed an edit. */
  stale = true;
  hasMovers = false;

  /** For those who keep a copy of its matrices: whether members have come or gone, and when one last changed. */
  regroupings = 0;
  isRegrouped = false;
  touchedIn = -1;

  /** The main view's last selection that reached it. */
  seenIn: number;
  /** The level that all members in view then rested at, if there was one. */
  level = NO_LEVEL;
  /** True when it was taken whole, so that `level` overrides what is remembered under it. */
  isAgreed = false;

  constructor(readonly parent: Cell | null) {
    this.seenIn = parent?.seenIn ?? NEVER;
  }

  forEachMember(visit: (id: number) => void): void {
    for (let at = 0; at < this.members.length; at++) visit(this.members[at]);
    this.low?.forEachMember(visit);
    this.high?.forEachMember(visit);
  }

  markStale(): void {
    if (this.stale) return;
    this.stale = true;
    this.parent?.markStale();
  }

  markRegrouped(): void {
    if (this.isRegrouped) return;
    this.isRegrouped = true;
    this.regroupings++;
    this.parent?.markRegrouped();
  }

  inherit({ level, seenIn }: Cell): void {
    this.level = level;
    this.seenIn = seenIn;
    this.isAgreed = true;
  }

  forgetLevels(): void {
    this.seenIn = NEVER;
    this.isAgreed = false;
    this.low?.forgetLevels();
    this.high?.forgetLevels();
  }

  /** Empties a tree that has been replaced. */
  retire(): void {
    this.count = 0;
    this.low?.retire();
    this.high?.retire();
  }
}

export interface Polled {
  /** A thorough poll also compares what seldom changes and is dear to compare. */
  poll(thorough: boolean): void;
}

/** Everything gets a thorough poll once in this many, which is under a second at 60 Hz. */
const POLLS_PER_ROUND = 48;
const LEAST_PER_TURN = 16;

/** How many of `count` things get a thorough poll each time. */
export function turnSize(count: number): number {
  return Math.min(count, Math.max(LEAST_PER_TURN, Math.ceil(count / POLLS_PER_ROUND)));
}

/** The same for things that are polled between their holder's turns too: none where one turn covers them all. */
export function steadyTurnSize(count: number): number {
  return count > LEAST_PER_TURN ? Math.ceil(count / POLLS_PER_ROUND) : 0;
}

/** A set whose members take turns at a thorough poll. */
export class Roster<Member extends Polled> {
  private readonly members: Member[] = [];
  private readonly slots = new Map<Member, number>();
  private cursor = 0;

  /** Unless `pollsAll`, members are polled only in their turn. */
  constructor(private readonly pollsAll: boolean) {}

  add(member: Member): void {
    if (!this.slots.has(member)) this.slots.set(member, this.members.push(member) - 1);
  }

  remove(member: Member): void {
    const slot = this.slots.get(member);
    if (slot === undefined) return;
    this.slots.delete(member);
    const last = this.members.pop()!;
    if (last !== member) this.slots.set((this.members[slot] = last), slot);
  }

  poll(allThoroughly: boolean): void {
    const { members, cursor } = this;
    const count = members.length;
    const turn = allThoroughly ? count : turnSize(count);
    for (let at = 0; at < (this.pollsAll ? count : turn); at++) members[(cursor + at) % count].poll(at < turn);
    this.cursor = count && (cursor + turn) % count;
  }
}

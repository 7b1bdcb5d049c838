import type { Matrix4 } from 'three';
import type { Cell } from './cell';
import type { Gate } from './dither';
import { LEVEL_BITS } from './level-numbers';
import { LevelStates } from './level-states';
import { Placements, refill } from './placements';
import { NO_LEVEL } from './level-numbers';
import { type Hierarchy, type Region, type SelectableLevel } from './region';
import { Sections } from './sections';
import type { ForcedLevel } from './settings';
import { SpatialIndex } from './spatial-index';

/** The copies of one model that one component placed, and how their levels are chosen. */
export interface Crowd<Level extends SelectableLevel = SelectableLevel> {
  hierarchy: Hierarchy<Level>;
  visible: boolean;
  castsShadow: boolean;
  pixelError: number | undefined;
  hysteresis: number | undefined;
  forceLevel: ForcedLevel | undefined;
  gate: Gate | null;
  /** For authored levels that hold things three draws: a gate for each instance and level, which selection opens. */
  levelGates: Gate[][] | null;
  /** Set by the population: the shared index, one of its own for a large crowd, or null when it is never culled. */
  index: SpatialIndex | null;
  /** The placements that are selected in place of a region with a frame of its own, in one instance. */
  innerCopies?(region: Region<Level>, instance: number): readonly number[];
}

/** From this size a crowd gets its own index, whose cells can be selected and drawn whole. */
const LARGE_CROWD = 1024;

/** Every placement of a world, with the indexes over them and the main view's memory of their levels. */
export class Population<Member extends Crowd = Crowd> {
  readonly placements = new Placements<Member>();
  private readonly leaves: (Cell | null)[] = [];
  readonly sharedIndex = new SpatialIndex(this.placements, this.leaves);
  readonly largeCrowds: Member[] = [];
  readonly sections = new Sections();
  readonly unculled = new Set<number>();
  /** Rises with every change that a selection could show. */
  version = 0;
  private readonly roots = new LevelStates(this.placements.levels);
  private readonly interiors = new Map<number, LevelStates>();

  /** By placement id. */
  get rootStates(): LevelStates {
    this.roots.levels = this.placements.levels;
    return this.roots;
  }

  /** By region index. Made on first use, as only near placements are ever split. */
  interiorStates(id: number, regionCount: number): LevelStates {
    let states = this.interiors.get(id);
    if (!states) this.interiors.set(id, (states = new LevelStates(new Uint8Array(regionCount).fill(NO_LEVEL))));
    // A streamed tree grows.
    if (states.levels.length < regionCount)
      states.levels = refill(new Uint8Array(2 * regionCount).fill(NO_LEVEL), states.levels);
    return states;
  }

  levelOf(id: number): number {
    let level = this.placements.levels[id] & LEVEL_BITS;
    for (let cell = this.leaves[id]; cell; cell = cell.parent) if (cell.isAgreed) level = cell.level;
    return level;
  }

  /** Gives a crowd the index that suits its size. Its present members are moved over. */
  house(crowd: Member, members: ArrayLike<number>, size: number, culled: boolean): void {
    const isLarge = crowd.index !== null && crowd.index !== this.sharedIndex;
    const wantsOwn = culled && (size >= LARGE_CROWD || (isLarge && size > 0));
    const index = wantsOwn ? (isLarge ? crowd.index : new SpatialIndex(this.placements, this.leaves)) : null;
    const next = index ?? (culled ? this.sharedIndex : null);
    if (next === crowd.index) return;
    if (isLarge) crowd.index!.root.retire();
    if (isLarge) this.largeCrowds.splice(this.largeCrowds.indexOf(crowd), 1);
    if (wantsOwn) this.largeCrowds.push(crowd);
    for (let at = 0; at < members.length; at++) this.unlist(members[at]);
    crowd.index = next;
    for (let at = 0; at < members.length; at++) this.refit(members[at]);
  }

  /** Call before removing all of a crowd's members, so that an index of its own is dropped whole. */
  vacate({ index }: Member): void {
    if (index !== this.sharedIndex) index?.root.forEachMember((id) => (this.leaves[id] = null));
  }

  place(id: number, matrix: Matrix4): void {
    if (this.placements.setMatrix(id, matrix)) this.refit(id);
  }

  /** Follows a change to a placement's matrix, bounds or colour. */
  refit(id: number): void {
    const { placements } = this;
    const crowd = placements.owners[id]!;
    placements.setBounds(id, crowd.hierarchy.root.bounds);
    if (!placements.isDrawable(id)) this.unlist(id);
    else if (crowd.index) crowd.index.update(id);
    else this.unculled.add(id);
    this.version++;
  }

  /** Forgets a placement's levels, when its model has other ones. */
  forget(id: number): void {
    this.rootStates.restAt(id, NO_LEVEL);
    this.interiors.delete(id);
  }

  remove(id: number): void {
    this.unlist(id);
    this.forget(id);
    this.placements.remove(id);
    if (this.placements.count === 0) this.leaves.length = 0;
    this.version++;
  }

  private unlist(id: number): void {
    const { index } = this.placements.owners[id]!;
    if (index) index.remove(id);
    else this.unculled.delete(id);
  }
}

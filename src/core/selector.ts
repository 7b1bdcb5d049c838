import type { Cell } from './cell';
import { CenteredBox } from './centered-box';
import { HIDDEN } from './dither';
import { LevelPicker } from './level-picker';
import { LevelRule } from './level-rule';
import type { Crowd, Population } from './population';
import { NO_LEVEL } from './level-numbers';
import type { Selection } from './selection';
import type { SpatialIndex } from './spatial-index';
import { INSIDE, OUTSIDE, PARTLY_INSIDE, type Containment } from './view';

/** The largest cells under these sizes are blocks: while their members agree, they are drawn from buffers filled once. */
const BLOCK_SIZES = [32768, 2048];
const LEAST_IN_BLOCK = 256;
/** A block is drawn whole when only part of it is in view, if it is a small share of its crowd and of few triangles. */
const MOST_SHARE_IN_CUT_BLOCK = 1 / 16;
const MOST_TRIANGLES_IN_CUT_BLOCK = 65536;
/** The level of a cell that is out of view, which agrees with any. */
const UNSEEN = -1;

/** Walks the indexes from near to far, culls to the frustum, and decides for whole cells where all members agree. */
export class Selector {
  readonly rule = new LevelRule();
  readonly picker: LevelPicker;
  private readonly box = new CenteredBox();
  private selection!: Selection;
  /** Counts the main view's frames. */
  private frame = 0;

  constructor(private readonly population: Population) {
    this.picker = new LevelPicker(population, this.rule);
  }

  /** Call once a frame in which the main view is selected, however many times that is. */
  nextFrame(): void {
    this.frame++;
  }

  select(selection: Selection): void {
    const { population, picker, rule } = this;
    this.selection = this.rule.selection = selection;
    selection.list.clear();
    selection.number++;
    picker.begin(selection);
    if (selection.view.eyeCount === 0) return;
    if (population.unculled.size > 0) for (const id of population.unculled) picker.pick(id, INSIDE, true);
    this.walkIndex(population.sharedIndex, null);
    for (let at = 0; at < population.largeCrowds.length; at++) {
      const crowd = population.largeCrowds[at];
      if (rule.ditherOf(crowd) !== HIDDEN) this.walkIndex(crowd.index!, crowd);
    }
  }

  private walkIndex(index: SpatialIndex, crowd: Crowd | null): void {
    index.refresh();
    if (crowd) index.rememberLevelsOf(crowd.hierarchy);
    this.walk(index.root, crowd, PARTLY_INSIDE);
  }

  /** `crowd` is set when all members belong to it. Returns the level that those in view rest at, if there is one. */
  private walk(cell: Cell, crowd: Crowd | null, outer: Containment): number {
    if (cell.count === 0 || (crowd && this.rule.isOverloaded(crowd))) return UNSEEN;
    const { view, memory } = this.selection;
    const containment = outer === INSIDE ? INSIDE : this.classify(cell);
    if (containment === OUTSIDE) return UNSEEN;

    const wasSeen = cell.seenIn >= this.frame - 1;
    let level = crowd ? this.agreedLevel(cell, crowd, wasSeen) : NO_LEVEL;
    const isAgreed = level !== NO_LEVEL;
    if (isAgreed) this.take(cell, crowd!, level, containment);
    else {
      if (cell.isAgreed && !(crowd && this.rule.isMemoryless(crowd))) this.handDown(cell);
      if (cell.low) {
        const lowIsNearer = view.eye.getComponent(cell.axis) < cell.split;
        const near = this.walk(lowIsNearer ? cell.low : cell.high!, crowd, containment);
        const far = this.walk(lowIsNearer ? cell.high! : cell.low, crowd, containment);
        level = near === UNSEEN ? far : far === UNSEEN || far === near ? near : NO_LEVEL;
      } else level = this.pickMembers(cell, containment, wasSeen);
    }
    if (memory === 'commit') {
      cell.seenIn = this.frame;
      cell.level = level === UNSEEN ? NO_LEVEL : level;
      cell.isAgreed = isAgreed;
    }
    return level;
  }

  /** While a cell is agreed, it alone remembers the level. This passes that on to what is under it. */
  private handDown(cell: Cell): void {
    const { level, members } = cell;
    const states = this.population.rootStates;
    for (let at = 0; at < members.length; at++) states.restAt(members[at], level);
    cell.low?.inherit(cell);
    cell.high?.inherit(cell);
    cell.isAgreed = false;
  }

  private pickMembers(leaf: Cell, containment: Containment, wasSeen: boolean): number {
    const { members } = leaf;
    const { levels } = this.population.placements;
    let common = NO_LEVEL;
    this.selection.list.cell = leaf;
    for (let at = 0; at < members.length; at++) {
      this.picker.pick(members[at], containment, wasSeen);
      common = at === 0 || levels[members[at]] === common ? levels[members[at]] : NO_LEVEL;
    }
    return Math.min(common, NO_LEVEL);
  }

  /** The level that the nearest and the farthest possible member would both be at, without a switch in view. */
  private agreedLevel(cell: Cell, crowd: Crowd, wasSeen: boolean): number {
    const { rule } = this;
    const { root, metric } = crowd.hierarchy;
    const memoryless = !wasSeen || rule.isMemoryless(crowd);
    const current = memoryless ? NO_LEVEL : cell.level;
    if (!memoryless && current === NO_LEVEL) return NO_LEVEL;

    const { eye } = rule.leaderOf(crowd).view;
    let nearSquared = 0;
    let farSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const below = cell.bounds[axis] - eye.getComponent(axis);
      const above = eye.getComponent(axis) - cell.bounds[axis + 3];
      nearSquared += Math.max(0, below, above) ** 2;
      farSquared += Math.min(below, above) ** 2;
    }
    // A pivot may lie outside the bounds.
    const slack = metric === 'distance' ? cell.mostScale * Math.hypot(...root.bounds) : 0;
    rule.distance = Math.sqrt(nearSquared) - slack;
    rule.scale = cell.mostScale;
    rule.measureSeen(this.box.setBox(cell.bounds));
    const finest = rule.choose(crowd, root, current);
    rule.distance = Math.sqrt(farSquared) + slack;
    rule.scale = cell.leastScale;
    rule.seenDistance = Infinity;
    const coarsest = rule.choose(crowd, root, current);
    const isSplit = (finest === 0 && root.children.length > 0) || root.levels[finest].clusters !== null;
    if (root.supply?.isLoaded(finest) === false) return NO_LEVEL;
    if (root.hollow?.[finest] && (this.selection.skipsBakes || this.isCut(cell))) return NO_LEVEL;
    return finest === coarsest && !isSplit && (memoryless || finest === current) ? finest : NO_LEVEL;
  }

  /** Lists a cell whose members agree: as blocks where it can, and otherwise one by one. */
  private take(cell: Cell, crowd: Crowd, level: number, outer: Containment): void {
    const containment = outer === INSIDE ? INSIDE : this.classify(cell);
    if (cell.count === 0 || containment === OUTSIDE || this.rule.isOverloaded(crowd)) return;
    const { list, view } = this.selection;
    const { root } = crowd.hierarchy;
    const { triangles, blended } = root.levels[level];
    const wastesLittle =
      cell.count <= crowd.index!.root.count * MOST_SHARE_IN_CUT_BLOCK &&
      cell.count * triangles <= MOST_TRIANGLES_IN_CUT_BLOCK;
    const isBlock = !blended && (containment === INSIDE || wastesLittle) && suitsBlock(cell);
    if (!isBlock && cell.low) {
      const lowIsNearer = view.eye.getComponent(cell.axis) < cell.split;
      this.take(lowIsNearer ? cell.low : cell.high!, crowd, level, containment);
      return this.take(lowIsNearer ? cell.high! : cell.low, crowd, level, containment);
    }

    const dither = this.rule.ditherOf(crowd);
    const before = list.length;
    list.cell = cell;
    if (isBlock) list.add(anyMember(cell), root, level, dither, true);
    for (let at = 0; !isBlock && at < cell.members.length; at++) {
      if (containment === INSIDE || this.isInView(cell.members[at])) list.add(cell.members[at], root, level, dither);
    }
    const count = isBlock ? cell.count : list.length - before;
    list.objectsInFrustum += count;
    list.sourceTriangles += count * root.sourceTriangles;
    list.countDrawn(level, count);
  }

  private classify({ bounds }: Cell): Containment {
    return this.selection.view.classify(this.box.setBox(bounds));
  }

  private isCut({ bounds }: Cell): boolean {
    return this.population.sections.crosses(this.box.setBox(bounds)) || this.selection.view.cuts(this.box);
  }

  private isInView(id: number): boolean {
    return this.selection.view.classify(this.box.setPlaced(this.population.placements, id, null)) !== OUTSIDE;
  }
}

function suitsBlock({ count, flags, parent }: Cell): boolean {
  if (count < LEAST_IN_BLOCK || flags !== 0) return false;
  for (let at = 0; at < BLOCK_SIZES.length; at++) {
    if (count <= BLOCK_SIZES[at] && (!parent || parent.count > BLOCK_SIZES[at])) return true;
  }
  return false;
}

function anyMember(cell: Cell): number {
  return cell.low ? anyMember(cell.low.count > 0 ? cell.low : cell.high!) : cell.members[0];
}

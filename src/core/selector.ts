import { HIDDEN } from './dither';
import { LevelPicker } from './level-picker';
import { CENTER_OFFSET, SHAPE_STRIDE } from './placements';
import type { Crowd, Population } from './population';
import { NO_LEVEL } from './region';
import type { Selection } from './selection';
import type { Cell, SpatialIndex } from './spatial-index';
import { INSIDE, OUTSIDE, PARTLY_INSIDE, type Containment } from './view';

/** A cell of about this size whose members agree is drawn from a buffer of its own, which is filled once. */
const MOST_IN_BLOCK = 16384;
const LEAST_IN_BLOCK = 1024;
/** A block is drawn whole when only part of it is in view, as long as that wastes few triangles. */
const MOST_TRIANGLES_IN_CUT_BLOCK = 2 * MOST_IN_BLOCK;

/** Walks the indexes from near to far, culls to the frustum, and decides for whole cells where all members agree. */
export class Selector {
  readonly picker: LevelPicker;
  private selection!: Selection;
  /** Counts the main view's frames. */
  private frame = 0;

  constructor(private readonly population: Population) {
    this.picker = new LevelPicker(population);
  }

  /** Call once a frame in which the main view is selected, however many times that is. */
  nextFrame(): void {
    this.frame++;
  }

  select(selection: Selection): void {
    const { population, picker } = this;
    this.selection = selection;
    selection.list.clear();
    picker.begin(selection);
    if (selection.view.eyeCount === 0) return;
    if (population.unculled.size > 0) for (const id of population.unculled) picker.pick(id, INSIDE, true);
    this.walkIndex(population.sharedIndex, null);
    for (let at = 0; at < population.largeCrowds.length; at++) {
      const crowd = population.largeCrowds[at];
      if (picker.ditherOf(crowd) !== HIDDEN) this.walkIndex(crowd.index!, crowd);
    }
  }

  private walkIndex(index: SpatialIndex, crowd: Crowd | null): void {
    index.refresh();
    this.walk(index.root, crowd, PARTLY_INSIDE, false, NO_LEVEL);
  }

  /** `crowd` is set when all members belong to it; `agreed` when a cell above found their level. */
  private walk(cell: Cell, crowd: Crowd | null, outer: Containment, seenAbove: boolean, agreed: number): void {
    if (cell.count === 0 || (crowd && this.picker.isOverloaded(crowd))) return;
    const { view, memory } = this.selection;
    const containment = outer === INSIDE ? INSIDE : this.classify(cell);
    if (containment === OUTSIDE) return;

    const commits = memory === 'commit';
    const wasSeen = seenAbove || cell.seenIn >= this.frame - 1;
    const childrenWereSeen = seenAbove || cell.agreedIn >= this.frame - 1;
    if (commits) cell.seenIn = this.frame;

    const level = agreed !== NO_LEVEL || !crowd ? agreed : this.agreedLevel(cell, crowd);
    if (level !== NO_LEVEL && this.takeWhole(cell, crowd!, level, containment)) {
      if (commits) cell.agreedIn = this.frame;
    } else if (cell.low) {
      const lowIsNearer = view.eye.getComponent(cell.axis) < cell.split;
      this.walk(lowIsNearer ? cell.low : cell.high!, crowd, containment, childrenWereSeen, level);
      this.walk(lowIsNearer ? cell.high! : cell.low, crowd, containment, childrenWereSeen, level);
      if (commits) cell.level = commonLevel(cell.low, cell.high!);
    } else {
      this.pickMembers(cell, containment, wasSeen);
    }
  }

  private pickMembers(leaf: Cell, containment: Containment, wasSeen: boolean): void {
    const { members } = leaf;
    const { levels } = this.population.placements;
    let common = NO_LEVEL;
    this.selection.list.cell = leaf;
    for (let at = 0; at < members.length; at++) {
      this.picker.pick(members[at], containment, wasSeen);
      common = at === 0 || levels[members[at]] === common ? levels[members[at]] : NO_LEVEL;
    }
    if (this.selection.memory === 'commit') leaf.level = Math.min(common, NO_LEVEL);
  }

  /** The level that the nearest and the farthest possible member would both be at, without a switch. */
  private agreedLevel(cell: Cell, crowd: Crowd): number {
    const { root, metric, standIns } = crowd.hierarchy;
    const memoryless = this.picker.isMemoryless(crowd);
    const current = memoryless ? NO_LEVEL : cell.level;
    if (!memoryless && current === NO_LEVEL) return NO_LEVEL;

    const { eye } = (standIns ? (this.selection.shadowOf ?? this.selection) : this.selection).view;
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
    const finest = this.picker.levelAt(crowd, root, Math.sqrt(nearSquared) - slack, cell.mostScale, current);
    const coarsest = this.picker.levelAt(crowd, root, Math.sqrt(farSquared) + slack, cell.leastScale, current);
    const isSplit = finest === 0 && root.children.length > 0;
    return finest === coarsest && !isSplit && (memoryless || finest === current) ? finest : NO_LEVEL;
  }

  /** Lists a block or a leaf whose members agree. False for any other cell. */
  private takeWhole(cell: Cell, crowd: Crowd, level: number, containment: Containment): boolean {
    const { list } = this.selection;
    const { root } = crowd.hierarchy;
    const content = root.levels[level];
    const dither = this.picker.ditherOf(crowd);
    const isBlock =
      cell.count >= LEAST_IN_BLOCK &&
      cell.count <= MOST_IN_BLOCK &&
      !(cell.parent && cell.parent.count <= MOST_IN_BLOCK) &&
      cell.flags === 0 &&
      !content.blended &&
      (containment === INSIDE || cell.count * content.triangles <= MOST_TRIANGLES_IN_CUT_BLOCK);
    if (!isBlock && cell.low) return false;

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
    return true;
  }

  private classify({ bounds }: Cell): Containment {
    const halfX = (bounds[3] - bounds[0]) / 2;
    const halfY = (bounds[4] - bounds[1]) / 2;
    const halfZ = (bounds[5] - bounds[2]) / 2;
    return this.selection.view.classify(bounds[0] + halfX, bounds[1] + halfY, bounds[2] + halfZ, halfX, halfY, halfZ);
  }

  private isInView(id: number): boolean {
    const { origins, shapes } = this.population.placements;
    const at = id * SHAPE_STRIDE + CENTER_OFFSET;
    const x = origins[id * 3] + shapes[at];
    const y = origins[id * 3 + 1] + shapes[at + 1];
    const z = origins[id * 3 + 2] + shapes[at + 2];
    return this.selection.view.classify(x, y, z, shapes[at + 3], shapes[at + 4], shapes[at + 5]) !== OUTSIDE;
  }
}

function commonLevel(low: Cell, high: Cell): number {
  if (low.count === 0 || high.count === 0) return low.count === 0 ? high.level : low.level;
  return low.level === high.level ? low.level : NO_LEVEL;
}

function anyMember(cell: Cell): number {
  return cell.low ? anyMember(cell.low.count > 0 ? cell.low : cell.high!) : cell.members[0];
}

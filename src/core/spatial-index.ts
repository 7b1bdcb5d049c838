import type { Ray } from 'three';
import { growBox } from './box';
import { Cell } from './cell';
import { HALF_SIZE, SCALE, SHAPE_STRIDE, type Placements } from './placements';
import { crossesBox, crossesPlacement } from './ray';

const LEAF_SIZE = 64;
/** A leaf whose members move is made this share wider on each side, so that most moves stay within it. */
const MOVING_ROOM = 0.2;

/** A mutable k-d tree over placements. Edits mark a path as stale, and `refresh` mends only those paths. */
export class SpatialIndex {
  root = new Cell(null);
  private edits = 0;
  private rememberedOf: unknown;

  /** `leaves` says which leaf holds each placement; the indexes of one world share it. */
  constructor(
    private readonly placements: Placements<unknown>,
    private readonly leaves: (Cell | null)[],
  ) {}

  /** Adds a placement, or follows one whose bounds have changed. */
  update(id: number): void {
    const home = this.leaves[id];
    if (home) this.touch(id, home);
    if (home && this.holds(home, id)) return;
    if (home) home.hasMovers = true;
    let leaf = this.root;
    while (leaf.low) leaf = this.placements.center(id, leaf.axis) < leaf.split ? leaf.low : leaf.high!;
    if (this.leaves[id] !== leaf) {
      this.remove(id);
      leaf.members.push(id);
      while (this.leaves.length < id) this.leaves.push(null);
      this.leaves[id] = leaf;
      this.edits++;
      leaf.markRegrouped();
    }
    leaf.markStale();
  }

  remove(id: number): void {
    const leaf = this.leaves[id];
    if (!leaf) return;
    const { members } = leaf;
    const last = members.pop()!;
    if (last !== id) members[members.lastIndexOf(id)] = last;
    this.leaves[id] = null;
    this.edits++;
    leaf.markRegrouped();
    leaf.markStale();
  }

  /** Call before reading cells. After as many edits as members it rebuilds, which keeps the tree shallow. */
  refresh(): void {
    this.placements.epoch++;
    if (!this.root.stale) return;
    if (this.edits > 2 * this.root.count) {
      const root = new Cell(null);
      this.root.forEachMember((id) => root.members.push(id));
      this.root.retire();
      root.seenIn = this.root.seenIn;
      this.root = root;
      this.edits = 0;
      this.divide(root);
    }
    this.refit(this.root);
  }

  /** Has the cells forget their levels when these were of another model. */
  rememberLevelsOf(hierarchy: unknown): void {
    if (hierarchy !== this.rememberedOf) this.root.forgetLevels();
    this.rememberedOf = hierarchy;
  }

  /** Visits the members whose bounds the ray crosses. */
  castRay(ray: Ray, visit: (id: number) => void, cell: Cell = this.root): void {
    if (cell.count === 0 || !crossesBox(ray, cell.bounds)) return;
    for (const id of cell.members) if (crossesPlacement(ray, this.placements, id)) visit(id);
    if (!cell.low) return;
    this.castRay(ray, visit, cell.low);
    this.castRay(ray, visit, cell.high!);
  }

  private touch(id: number, leaf: Cell): void {
    const { epoch, touchedIn } = this.placements;
    touchedIn[id] = epoch;
    for (let cell: Cell | null = leaf; cell && cell.touchedIn !== epoch; cell = cell.parent) cell.touchedIn = epoch;
  }

  /** True when all that the leaf says of its members is still true of this one. */
  private holds({ bounds, leastScale, mostScale, flags }: Cell, id: number): boolean {
    const { placements } = this;
    for (let axis = 0; axis < 3; axis++) {
      const center = placements.center(id, axis);
      const half = placements.shapes[id * SHAPE_STRIDE + HALF_SIZE + axis];
      if (center - half < bounds[axis] || center + half > bounds[axis + 3]) return false;
    }
    const scale = placements.shapes[id * SHAPE_STRIDE + SCALE];
    return scale >= leastScale && scale <= mostScale && (placements.flags[id] & ~flags) === 0;
  }

  private refit(cell: Cell): void {
    if (!cell.stale) return;
    if (cell.members.length > 2 * LEAF_SIZE) this.divide(cell);
    const { bounds, members, low, high } = cell;
    bounds.fill(Infinity, 0, 3).fill(-Infinity, 3);
    cell.stale = cell.isRegrouped = false;
    cell.count = members.length;
    cell.leastScale = Infinity;
    cell.mostScale = cell.flags = 0;
    for (let at = 0; at < members.length; at++) this.includeMember(cell, members[at]);
    for (let axis = 0; cell.hasMovers && members.length > 0 && axis < 3; axis++) {
      const room = (bounds[axis + 3] - bounds[axis]) * MOVING_ROOM;
      bounds[axis] -= room;
      bounds[axis + 3] += room;
    }
    if (low) this.includeCell(cell, low);
    if (high) this.includeCell(cell, high);
  }

  private includeMember(cell: Cell, id: number): void {
    const { placements } = this;
    for (let axis = 0; axis < 3; axis++) {
      const center = placements.center(id, axis);
      const half = placements.shapes[id * SHAPE_STRIDE + HALF_SIZE + axis];
      if (center - half < cell.bounds[axis]) cell.bounds[axis] = center - half;
      if (center + half > cell.bounds[axis + 3]) cell.bounds[axis + 3] = center + half;
    }
    const scale = placements.shapes[id * SHAPE_STRIDE + SCALE];
    if (scale < cell.leastScale) cell.leastScale = scale;
    if (scale > cell.mostScale) cell.mostScale = scale;
    cell.flags |= placements.flags[id];
  }

  private includeCell(cell: Cell, child: Cell): void {
    this.refit(child);
    growBox(cell.bounds, child.bounds);
    cell.count += child.count;
    cell.leastScale = Math.min(cell.leastScale, child.leastScale);
    cell.mostScale = Math.max(cell.mostScale, child.mostScale);
    cell.flags |= child.flags;
  }

  /** Splits a leaf down to small ones, on a packed copy of its centres: x, y, z and id. */
  private divide(leaf: Cell): void {
    const records = new Float64Array(leaf.members.length * 4);
    leaf.members.forEach((id, at) => {
      for (let axis = 0; axis < 3; axis++) records[at * 4 + axis] = this.placements.center(id, axis);
      records[at * 4 + 3] = id;
    });
    leaf.members = [];
    this.distribute(leaf, records, 0, records.length);
  }

  private distribute(cell: Cell, records: Float64Array, start: number, end: number): void {
    const middle = end - start > LEAF_SIZE * 4 ? partition(cell, records, start, end) : start;
    if (middle === start || middle === end) {
      for (let at = start + 3; at < end; at += 4) {
        const id = records[at] | 0;
        cell.members.push(id);
        this.leaves[id] = cell;
      }
      return;
    }
    this.distribute((cell.low = new Cell(cell)), records, start, middle);
    this.distribute((cell.high = new Cell(cell)), records, middle, end);
  }
}

/** Splits the records' longest side in the middle, and returns where the upper ones start. */
function partition(cell: Cell, records: Float64Array, start: number, end: number): number {
  let longest = -1;
  for (let axis = 0; axis < 3; axis++) {
    let least = Infinity;
    let most = -Infinity;
    for (let at = start + axis; at < end; at += 4) {
      if (records[at] < least) least = records[at];
      if (records[at] > most) most = records[at];
    }
    if (most - least <= longest) continue;
    longest = most - least;
    cell.axis = axis;
    cell.split = (least + most) / 2;
  }
  const { axis, split } = cell;
  let middle = start;
  for (let at = start; at < end; at += 4) {
    if (records[at + axis] >= split) continue;
    for (let field = 0; field < 4; field++) {
      const value = records[at + field];
      records[at + field] = records[middle + field];
      records[middle + field] = value;
    }
    middle += 4;
  }
  return middle;
}

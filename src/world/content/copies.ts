import { Color, Matrix4, Ray } from 'three';
import { Gate } from '../../core/dither';
import { refill } from '../../core/placements';
import type { Population } from '../../core/population';
import { crossesPlacement } from '../../core/ray';
import type { RayTarget } from '../../picking/ray-target';
import type { Component } from '../handle/component';
import type { Instances } from '../handle/instances';
import { Crowd, haveSameNumbers } from './crowd';
import type { Placeable, Tint } from './placeable';

const IDENTITY = new Matrix4();
const ownMatrix = new Matrix4();
const matrix = new Matrix4();
const repeatMatrix = new Matrix4();
const color = new Color();
const baseColor = new Color();

/** The placements of one thing that one component shows: one for each instance, and for each of a repeater's own. */
export class Copies {
  /** By copy. */
  ids = new Uint32Array(0);
  /** For authored levels in which three draws something: a gate for each copy and level. */
  levelGates: Gate[][] | null = null;
  /** The plain crowd, then one for each way in which a copy has been tinted. */
  readonly crowds: Crowd[] = [];
  private seenVersion = -1;
  private seenMoves = -1;
  private placedFrom: Instances | null = null;

  constructor(
    readonly placeable: Placeable,
    private readonly component: Component,
    private readonly population: Population<Crowd>,
  ) {}

  /** Copies in each instance. */
  get repeats(): number {
    return this.placeable.repeater?.count ?? 1;
  }

  /** `gateCount` is the number of authored levels, where selection must open gates for three. */
  refresh(gateCount = 0): void {
    const { placeable, component, crowds } = this;
    if (this.seenVersion !== placeable.version) this.followLevels();
    if (crowds.length === 0) return;
    const count = component.copyCount * this.repeats;
    if (count !== this.ids.length || gateCount > 0 !== (this.levelGates !== null)) this.resize(count, gateCount);
    if (component.hasMoved || this.seenMoves !== placeable.moves) this.place(null);
    else if (component.instances?.changed.length) this.place(component.instances.changed);
    for (let at = 0; at < crowds.length; at++) crowds[at].follow(this.levelGates);
  }

  /** The authored level that a copy shows, or is fading to. */
  levelOf(copy: number): number {
    const fallbacks = this.crowds[0]?.hierarchy.fallbacks;
    return fallbacks ? (fallbacks[this.population.levelOf(this.ids[copy])] ?? fallbacks[0]) : 0;
  }

  /** Visits all that a ray may hit. `toWorld` is from the space of that copy's source, and is reused. */
  raycast(ray: Ray, visit: (target: RayTarget, copy: number, toWorld: Matrix4) => void): void {
    const { placements, sharedIndex } = this.population;
    const toWorld = new Matrix4();
    const castAtCopy = (id: number): void => {
      const copy = placements.instances[id];
      const source = placements.owners[id]!.levels.sources[this.levelOf(copy)];
      const localRay = new Ray().copy(ray).applyMatrix4(matrix.copy(placements.getMatrix(id, toWorld)).invert());
      for (const target of source?.raycast(localRay) ?? []) visit(target, copy, toWorld);
    };
    if (this.crowds[0]?.index && this.crowds[0].index !== sharedIndex) {
      for (const { index } of this.crowds) {
        index!.refresh();
        index!.castRay(ray, castAtCopy);
      }
    } else
      for (const id of this.ids) if (placements.isDrawable(id) && crossesPlacement(ray, placements, id)) castAtCopy(id);
  }

  dispose(): void {
    for (const crowd of this.crowds) this.population.vacate(crowd);
    this.resize(0, 0);
    for (const crowd of this.crowds) crowd.dispose();
  }

  private followLevels(): void {
    const { placeable, crowds, population, ids } = this;
    const levels = placeable.acquireLevels('none');
    this.seenVersion = placeable.version;
    if (!levels) return;
    if (crowds.length === 0) return void crowds.push(new Crowd(this.component, placeable, levels));

    const before = crowds[0].hierarchy.root;
    crowds[0].setLevels(levels);
    for (const crowd of crowds.slice(1)) crowd.setLevels(placeable.acquireLevels(crowd.tint)!);
    const { root } = levels.hierarchy;
    // Where the levels are the same ones in other materials, the copies stay at theirs.
    const isSameChain = haveSameNumbers(root.thresholds, before.thresholds) && crowds.length === 1;
    if (!isSameChain) for (let copy = 0; copy < ids.length; copy++) population.forget(ids[copy]);
    if (!haveSameNumbers(root.bounds, before.bounds))
      for (let copy = 0; copy < ids.length; copy++) population.refit(ids[copy]);
    // A repeater's tints are multiplied by the model's colour.
    if (placeable.repeater?.instanceColor) this.seenMoves = -1;
  }

  private resize(count: number, gateCount: number): void {
    const { population, crowds } = this;
    const kept = Math.min(count, this.ids.length);
    for (let copy = this.ids.length - 1; copy >= kept; copy--) population.remove(this.ids[copy]);
    const keptIds = this.ids.slice(0, kept);
    this.ids = refill(new Uint32Array(count), keptIds);
    const gatesOf = (copy: number): Gate[] =>
      this.levelGates?.[copy] ?? Array.from({ length: gateCount }, () => new Gate());
    this.levelGates = gateCount > 0 ? Array.from(this.ids, (_id, copy) => gatesOf(copy)) : null;
    for (const crowd of crowds) {
      const members =
        crowds.length === 1 ? keptIds : keptIds.filter((id) => population.placements.owners[id] === crowd);
      population.house(crowd, members, count, gateCount === 0);
      crowd.instanceColors &&= refill(new Float32Array(count * 3), crowd.instanceColors);
    }
    population.placements.reserve(count - kept);
    for (let copy = kept; copy < count; copy++) this.ids[copy] = population.placements.add(crowds[0], copy);
    this.seenMoves = -1;
  }

  /** Places the copies of some instances, or of all. */
  private place(changed: readonly number[] | null): void {
    const { component, placeable, repeats } = this;
    const { group, instances } = component;
    placeable.getMatrix(ownMatrix);
    // Then each instance's matrix is its placement's, which spares two products a copy.
    const isAsGiven = instances !== null && ownMatrix.equals(IDENTITY) && group.matrixWorld.equals(IDENTITY);
    const isNewList = this.placedFrom !== null && this.placedFrom !== instances;
    const { repeater } = placeable;
    this.placedFrom = instances;
    this.seenMoves = placeable.moves;

    for (let at = 0, count = changed?.length ?? component.copyCount; at < count; at++) {
      const instance = changed ? changed[at] : at;
      for (let repeat = 0; repeat < repeats; repeat++) {
        if (isAsGiven) instances.getMatrix(instance, matrix);
        else component.getCopyMatrix(instance, matrix).multiply(ownMatrix);
        if (repeater) matrix.multiply(repeatMatrix.fromArray(repeater.instanceMatrix.array, repeat * 16));
        let tint: Tint = instances?.getColor(instance, color) ? 'replaces' : 'none';
        if (tint === 'none' && repeater?.instanceColor && !this.crowds[0].levels.isRecolored) {
          tint = 'multiplies';
          color
            .fromBufferAttribute(repeater.instanceColor, repeat)
            .multiply(baseColor.fromArray(this.crowds[0].slotColors));
        }
        this.placeCopy(instance * repeats + repeat, matrix, tint, color, isNewList);
      }
    }
  }

  private placeCopy(copy: number, toWorld: Matrix4, tint: Tint, own: Color, isNewList: boolean): void {
    const { population, crowds, ids } = this;
    const crowd = tint === 'none' ? crowds[0] : this.findTintedCrowd(tint);
    if (population.placements.owners[ids[copy]] !== crowd) {
      const old = ids[copy];
      ids[copy] = population.placements.add(crowd, copy);
      population.remove(old);
    }
    const id = ids[copy];
    // In a list that was filtered or sorted this is another instance, which must not fade from the last one's level.
    if (isNewList && population.placements.isFarFrom(id, toWorld)) population.forget(id);
    const isRecoloured = tint !== 'none' && writeTint(own, crowd.instanceColors!, copy * 3);
    if (population.placements.setMatrix(id, toWorld) || isRecoloured) population.refit(id);
  }

  private findTintedCrowd(tint: Tint): Crowd {
    for (let at = 1; at < this.crowds.length; at++) if (this.crowds[at].tint === tint) return this.crowds[at];
    const crowd = new Crowd(this.component, this.placeable, this.placeable.acquireLevels(tint)!, tint);
    crowd.instanceColors = new Float32Array(this.ids.length * 3);
    this.population.house(crowd, [], this.ids.length, !this.levelGates);
    this.crowds.push(crowd);
    return crowd;
  }
}

/** Tells whether it differs from the colour that was there. */
function writeTint({ r, g, b }: Color, colors: Float32Array, at: number): boolean {
  const isSame =
    colors[at] === Math.fround(r) && colors[at + 1] === Math.fround(g) && colors[at + 2] === Math.fround(b);
  colors[at] = r;
  colors[at + 1] = g;
  colors[at + 2] = b;
  return !isSame;
}

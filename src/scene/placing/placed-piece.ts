import { Color, Matrix4 } from 'three';
import { Gate } from '../../core/dither';
import { refill } from '../../core/placements';
import type { Population } from '../../core/population';
import type { Model } from '../models/model';
import type { Outfit } from '../models/outfit';
import type { Piece } from '../template/piece';
import { Crowd, haveSameNumbers } from './crowd';
import type { Instances } from './instances';
import { dressLevels } from './level-outfit';
import type { Owner } from './owner';
import type { Wardrobe } from './wardrobe';

const IDENTITY = new Matrix4();
const pieceMatrix = new Matrix4();
/** True while each instance's matrix is its placement's, which spares two products a copy. */
let isAsGiven = false;
let isNewList = false;
const matrix = new Matrix4();
const repeatMatrix = new Matrix4();
const color = new Color();

/** The copies of one piece that one component shows: one for each instance, and for each of a repeater's own. */
export class PlacedPiece {
  /** Null until a bundle has been dressed. */
  wardrobe: Wardrobe | null = null;
  /** False for a piece that the template's layout does not list. */
  readonly isPlanned: boolean = true;
  /** Placement ids, by copy. */
  ids = new Uint32Array(0);
  /** For authored levels in which three draws something: a gate for each copy and level. */
  levelGates: Gate[][] | null = null;
  needsDress = true;
  /** The plain crowd, then the tinted one once a copy has a colour. */
  readonly crowds: Crowd[] = [];
  private readonly population: Population<Crowd>;
  private models: Model[] = [];
  private dressedAt = -1;
  private placedAt = -1;
  private placedFrom: Instances | null = null;

  constructor(
    readonly piece: Piece,
    readonly owner: Owner,
  ) {
    this.population = owner.world.population;
  }

  /** Copies of the piece in each instance. */
  get repeats(): number {
    return this.piece.repeater?.count ?? 1;
  }

  /** Follows the piece and the owner. `hasLooseLevels` when selection must open gates for three. */
  refresh(ownerMoved: boolean, hasLooseLevels: boolean): void {
    const { piece, owner, crowds } = this;
    if (this.needsDress || this.dressedAt !== this.countVersions()) this.dress();
    if (crowds.length === 0) return;
    const count = owner.copyCount * this.repeats;
    if (count !== this.ids.length || hasLooseLevels !== (this.levelGates !== null)) this.resize(count, hasLooseLevels);
    if (ownerMoved || this.placedAt !== piece.moves) {
      this.placedAt = piece.moves;
      this.startPlacing();
      for (let copy = 0; copy < count; copy++) this.place(copy);
    } else if (owner.instances?.changed.length) {
      this.startPlacing();
      const { repeats } = this;
      for (const index of owner.instances.changed)
        for (let at = 0; at < repeats; at++) this.place(index * repeats + at);
    }
    for (let at = 0; at < crowds.length; at++) this.followOwner(crowds[at]);
    for (let at = 0; at < this.models.length; at++) this.models[at].users.set(owner, count);
  }

  /** The authored level that a copy shows, or is fading to. */
  levelOf(copy: number): number {
    const standIns = this.crowds[0]?.hierarchy.standIns;
    const level = this.population.levelOf(this.ids[copy]);
    return standIns ? (standIns[level] ?? standIns[0]) : 0;
  }

  /** Forgets all that has been kept up to date part by part. */
  forgetStyles(): void {
    this.wardrobe?.dispose();
    this.wardrobe = null;
  }

  dispose(): void {
    for (const crowd of this.crowds) this.population.vacate(crowd);
    this.resize(0, false);
    for (const crowd of this.crowds) crowd.dispose();
    this.forgetStyles();
    this.useModels([]);
  }

  /** Null while there is nothing to draw. */
  protected createOutfit(isTinted: boolean): Outfit | null {
    const { piece, owner } = this;
    const { workshop, batching } = owner.world;
    const outfits = piece.bundles.map((bundle) => {
      if (!bundle?.isReady) return null;
      this.wardrobe ??= batching.loaded!.createWardrobe(piece, owner);
      return this.wardrobe.dress(bundle, isTinted);
    });
    return piece.set ? dressLevels(piece, outfits, workshop) : outfits[0];
  }

  private countVersions(): number {
    let versions = this.piece.version;
    for (let at = 0; at < this.models.length; at++) versions += this.models[at].version;
    return versions;
  }

  private useModels(models: Model[]): void {
    for (const model of this.models) this.owner.placed.leaveModel(model);
    for (const model of (this.models = models)) this.owner.placed.joinModel(model);
  }

  private dress(): void {
    const { crowds, population, ids } = this;
    this.useModels(this.piece.bundles.flatMap((bundle) => (bundle ? [bundle.model] : [])));
    this.dressedAt = this.countVersions();
    this.needsDress = false;
    const outfit = this.createOutfit(false);
    if (!outfit) return;
    if (crowds.length === 0) return void crowds.push(new Crowd(this, outfit));

    const before = crowds[0].hierarchy.root;
    crowds[0].wear(outfit);
    crowds[1]?.wear(this.createOutfit(true)!);
    const { root } = outfit.hierarchy;
    // Where the levels are the same ones in other materials, the copies stay at theirs.
    const isSameChain = haveSameNumbers(root.thresholds, before.thresholds) && crowds.length === 1;
    if (!isSameChain) for (let copy = 0; copy < ids.length; copy++) population.forget(ids[copy]);
    if (!haveSameNumbers(root.bounds, before.bounds))
      for (let copy = 0; copy < ids.length; copy++) population.refit(ids[copy]);
  }

  private resize(count: number, hasLooseLevels: boolean): void {
    const { population, crowds, piece } = this;
    const kept = Math.min(count, this.ids.length);
    for (let copy = this.ids.length - 1; copy >= kept; copy--) population.remove(this.ids[copy]);
    const keptIds = this.ids.slice(0, kept);
    this.ids = new Uint32Array(count);
    this.ids.set(keptIds);
    const gatesOf = (copy: number): Gate[] => this.levelGates?.[copy] ?? piece.set!.levels.map(() => new Gate());
    this.levelGates = hasLooseLevels ? Array.from(this.ids, (_id, copy) => gatesOf(copy)) : null;
    for (const crowd of crowds) {
      const members =
        crowds.length === 1 ? keptIds : keptIds.filter((id) => population.placements.owners[id] === crowd);
      population.house(crowd, members, count, !hasLooseLevels);
      crowd.instanceColors &&= refill(new Float32Array(count * 3), crowd.instanceColors);
    }
    population.placements.reserve(count - kept);
    for (let copy = kept; copy < count; copy++) this.ids[copy] = population.placements.add(crowds[0], copy);
    this.placedAt = -1;
  }

  private startPlacing(): void {
    const { group, instances } = this.owner;
    this.piece.getMatrix(pieceMatrix);
    isAsGiven = instances !== null && pieceMatrix.equals(IDENTITY) && group.matrixWorld.equals(IDENTITY);
    isNewList = this.placedFrom !== null && this.placedFrom !== instances;
    this.placedFrom = instances;
  }

  /** Call `startPlacing` first. */
  private place(copy: number): void {
    const { owner, population, crowds } = this;
    const { repeater } = this.piece;
    const instance = repeater ? Math.floor(copy / repeater.count) : copy;
    if (isAsGiven) owner.instances!.getMatrix(instance, matrix);
    else owner.getCopyMatrix(instance, matrix).multiply(pieceMatrix);
    let tint = owner.instances?.getColor(instance, color);
    if (repeater) {
      matrix.multiply(repeatMatrix.fromArray(repeater.instanceMatrix.array, (copy % repeater.count) * 16));
      if (!tint && repeater.instanceColor) {
        tint = color.fromBufferAttribute(repeater.instanceColor, copy % repeater.count);
        tint.multiply(owner.styles.whole.color ?? this.piece.bundles[0]!.slots[0].material.color);
      }
    }

    const crowd = tint ? (crowds[1] ?? this.addTintedCrowd()) : crowds[0];
    if (population.placements.owners[this.ids[copy]] !== crowd) {
      const old = this.ids[copy];
      this.ids[copy] = population.placements.add(crowd, copy);
      population.remove(old);
    }
    const id = this.ids[copy];
    // In a list that was filtered or sorted this is another instance, which must not fade from the last one's level.
    if (isNewList && population.placements.isFarFrom(id, matrix)) population.forget(id);
    const isRecoloured = !!tint && writeTint(tint, crowd.instanceColors!, copy * 3);
    if (population.placements.setMatrix(id, matrix) || isRecoloured) population.refit(id);
  }

  private addTintedCrowd(): Crowd {
    const crowd = new Crowd(this, this.createOutfit(true)!);
    crowd.instanceColors = new Float32Array(this.ids.length * 3);
    this.population.house(crowd, [], this.ids.length, !this.levelGates);
    this.crowds.push(crowd);
    return crowd;
  }

  private followOwner(crowd: Crowd): void {
    const { group, props, gate, isShown } = this.owner;
    const { anchor, bundles } = this.piece;
    crowd.visible = isShown && anchor.isShown;
    crowd.castShadow = group.castShadow;
    crowd.receiveShadow = group.receiveShadow;
    crowd.castsShadow = group.castShadow || this.levelGates !== null || bundles.some(castsShadow);
    crowd.pixelError = props.pixelError;
    crowd.hysteresis = props.hysteresis;
    crowd.forceLevel = props.forceLevel;
    crowd.gate = gate;
    crowd.levelGates = this.levelGates;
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

function castsShadow(bundle: Piece['bundles'][number]): boolean {
  return bundle?.slots.some((slot) => slot.castShadow) ?? false;
}

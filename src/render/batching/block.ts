import { InstancedBufferAttribute, Vector3 } from 'three';
import type { Cell } from '../../core/cell';
import { SOLID, type Dither } from '../../core/dither';
import type { Placements } from '../../core/placements';
import { CopiesMesh } from './copies-mesh';
import type { Draw, PaintedCrowd } from '../draw';
import { placeFlat } from './draw-orders';
import { DITHER_ELEMENT, DITHER_UNIT, writeColor, writeMatrix } from './instance-data';

/** Room for members that move in from other cells, where any have moved. */
const SPARE_SHARE = 0.05;
/** `Placements.touchedIn` counts epochs up to this. */
const EPOCH_RANGE = 2 ** 16;

/** No two materials may have one id, so each mesh adds a fraction of its own to that of its source. */
const ID_SHARES = 2 ** 20;

/** The matrices of all members of one cell, relative to its corner. They serve every pass, and only changes are copied. */
export class Block {
  private readonly origin: Vector3;
  private readonly ids: Uint32Array;
  private count = 0;
  private regroupings = -1;
  private epoch = 0;
  private readonly matrices: InstancedBufferAttribute;
  private readonly meshes = new Map<Draw, (CopiesMesh | undefined)[]>();
  private readonly colors = new Map<number | Draw['tint'], InstancedBufferAttribute>();
  /** A colour for each copy, if they have their own. */
  private readonly ownColors: InstancedBufferAttribute | null = null;
  private readonly slotColors: number[];
  private readonly hierarchy: unknown;

  constructor(
    private readonly cell: Cell,
    private readonly placements: Placements<PaintedCrowd>,
    private readonly crowd: PaintedCrowd,
  ) {
    const capacity = Math.ceil(cell.count * (cell.touchedIn < 0 ? 1 : 1 + SPARE_SHARE));
    this.slotColors = crowd.slotColors;
    this.hierarchy = crowd.hierarchy;
    this.origin = new Vector3().fromArray(cell.bounds);
    this.ids = new Uint32Array(capacity);
    this.matrices = new InstancedBufferAttribute(new Float32Array(capacity * 16), 16);
    if (crowd.instanceColors) this.ownColors = new InstancedBufferAttribute(new Float32Array(capacity * 3), 3);
  }

  get isUsable(): boolean {
    const { crowd, cell } = this;
    const fits = cell.count > 0 && cell.count <= this.ids.length;
    return fits && this.slotColors === crowd.slotColors && this.hierarchy === crowd.hierarchy;
  }

  get bytes(): number {
    return this.matrices.array.byteLength + this.ids.byteLength;
  }

  /** Catches up with its cell. */
  follow(): this {
    const { cell, ids, epoch } = this;
    const { touchedIn, epoch: now } = this.placements;
    if (this.regroupings !== cell.regroupings) {
      this.count = 0;
      cell.forEachMember(this.append);
    } else if (cell.touchedIn >= epoch) {
      for (let at = 0; at < this.count; at++) {
        if ((now - touchedIn[ids[at]]) % EPOCH_RANGE <= now - epoch) this.write(at);
      }
    } else return this;
    this.regroupings = cell.regroupings;
    this.epoch = now;
    this.matrices.needsUpdate = true;
    if (this.ownColors) this.ownColors.needsUpdate = true;
    return this;
  }

  meshFor(draw: Draw, slot: number, variant: number, dither: Dither): CopiesMesh {
    let variants = this.meshes.get(draw);
    if (!variants) this.meshes.set(draw, (variants = []));
    const mesh = (variants[variant] ??= new CopiesMesh(draw, variant, this.matrices, this.colorsFor(slot, draw)));
    mesh.count = this.count;
    if (draw.isFlat) placeFlat(mesh, this.crowd.slotIds[slot] + ((mesh.id % ID_SHARES) + 1) / (ID_SHARES + 1), draw);
    mesh.matrixWorld.setPosition(this.origin).elements[DITHER_ELEMENT] = dither * DITHER_UNIT;
    return mesh;
  }

  dispose(): void {
    for (const variants of this.meshes.values()) for (const mesh of variants) mesh?.dispose();
  }

  private readonly append = (id: number): void => {
    this.ids[this.count] = id;
    this.write(this.count++);
  };

  private write(at: number): void {
    const { placements, ids, ownColors } = this;
    writeMatrix(placements, ids[at], this.origin, 1, SOLID, this.matrices.array as Float32Array, at * 16);
    if (ownColors) writeColor(placements, ids[at], 0, null, ownColors.array as Float32Array, at * 3);
  }

  /** Without colours of their own, all copies read one. */
  private colorsFor(slot: number, { tint }: Draw): InstancedBufferAttribute {
    const known = (!tint && this.ownColors) || this.colors.get(tint ?? slot);
    if (known) return known;
    const color = new Float32Array(3);
    writeColor(this.placements, this.ids[0], slot, tint, color, 0);
    const attribute = new InstancedBufferAttribute(color, 3, false, this.ids.length);
    this.colors.set(tint ?? slot, attribute);
    return attribute;
  }
}

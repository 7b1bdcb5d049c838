import { InstancedBufferAttribute, Vector3 } from 'three';
import { SOLID, type Dither } from '../core/dither';
import type { Placements } from '../core/placements';
import type { Cell } from '../core/spatial-index';
import { CopiesMesh } from './copies-mesh';
import { DITHER_ELEMENT, DITHER_UNIT } from './dither-shader';
import type { Draw, PaintedCrowd } from './draw';
import { writeColor, writeMatrix } from './instance-data';

/** The matrices of all members of one cell, relative to its corner. They are uploaded once and serve every pass. */
class Block {
  private readonly version: number;
  private readonly origin: Vector3;
  private readonly ids: Uint32Array;
  private readonly matrices: InstancedBufferAttribute;
  private readonly meshes = new Map<Draw, (CopiesMesh | undefined)[]>();
  private readonly colors = new Map<number | Draw['tint'], InstancedBufferAttribute>();
  private readonly slotColors: number[];
  private readonly hierarchy: unknown;

  constructor(
    private readonly cell: Cell,
    private readonly placements: Placements<PaintedCrowd>,
    private readonly crowd: PaintedCrowd,
  ) {
    this.version = cell.version;
    this.slotColors = crowd.slotColors;
    this.hierarchy = crowd.hierarchy;
    this.origin = new Vector3().fromArray(cell.bounds);
    this.ids = new Uint32Array(cell.count);
    const matrices = new Float32Array(cell.count * 16);
    let at = 0;
    cell.forEachMember((id) => {
      this.ids[at] = id;
      writeMatrix(placements, id, this.origin, 1, SOLID, matrices, 16 * at++);
    });
    this.matrices = new InstancedBufferAttribute(matrices, 16);
  }

  get isCurrent(): boolean {
    const { crowd } = this;
    return (
      this.version === this.cell.version && this.slotColors === crowd.slotColors && this.hierarchy === crowd.hierarchy
    );
  }

  get bytes(): number {
    return this.matrices.array.byteLength + this.ids.byteLength;
  }

  meshFor(draw: Draw, slot: number, variant: number, dither: Dither): CopiesMesh {
    let variants = this.meshes.get(draw);
    if (!variants) this.meshes.set(draw, (variants = []));
    const mesh = (variants[variant] ??= new CopiesMesh(draw, variant, this.matrices, this.colorsFor(slot, draw)));
    mesh.count = this.ids.length;
    mesh.matrixWorld.setPosition(this.origin).elements[DITHER_ELEMENT] = dither * DITHER_UNIT;
    return mesh;
  }

  dispose(): void {
    for (const variants of this.meshes.values()) for (const mesh of variants) mesh?.dispose();
  }

  /** Without colours of their own, all copies read one. */
  private colorsFor(slot: number, { tint }: Draw): InstancedBufferAttribute {
    let attribute = this.colors.get(tint ?? slot);
    if (attribute) return attribute;
    const count = this.crowd.instanceColors ? this.ids.length : 1;
    const colors = new Float32Array(count * 3);
    for (let at = 0; at < count; at++) writeColor(this.placements, this.ids[at], slot, tint, colors, at * 3);
    this.colors.set(
      tint ?? slot,
      (attribute = new InstancedBufferAttribute(colors, 3, false, this.ids.length / count)),
    );
    return attribute;
  }
}

/** The blocks of one world. */
export class Blocks {
  private readonly byCell = new Map<Cell, Block>();

  constructor(private readonly placements: Placements<PaintedCrowd>) {}

  get bytes(): number {
    return [...this.byCell.values()].reduce((sum, block) => sum + block.bytes, 0);
  }

  blockFor(cell: Cell, crowd: PaintedCrowd): Block {
    let block = this.byCell.get(cell);
    if (!block?.isCurrent) {
      block?.dispose();
      this.byCell.set(cell, (block = new Block(cell, this.placements, crowd)));
    }
    return block;
  }

  /** Frees the blocks whose cells have changed. */
  sweep(): void {
    this.byCell.forEach(this.dropIfOutdated);
  }

  private readonly dropIfOutdated = (block: Block, cell: Cell): void => {
    if (block.isCurrent) return;
    block.dispose();
    this.byCell.delete(cell);
  };
}

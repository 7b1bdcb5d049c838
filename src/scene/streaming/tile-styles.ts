import { Hasher } from '../../core/hasher';
import type { PartPalette } from '../../render/part-palette';
import type { PartRows } from '../../stream/part-rows';
import { BundleStyles } from '../placing/bundle-styles';
import type { PartStyles } from '../placing/part-styles';
import type { Style } from '../placing/style';
import type { Node } from './tileset';

/** What part styles do to one region. */
export interface RegionStyle {
  readonly isStyled: boolean;
  readonly isPainted: boolean;
  /** Of the parts whose opacity is not that of the whole; 0 hides. */
  readonly opacities: ReadonlyMap<number, number>;
  /** Equal for styles that need the same draws. */
  readonly key: number;
}

export const UNSTYLED: RegionStyle = { isStyled: false, isPainted: false, opacities: new Map(), key: 0 };

/** One component's part styles, by row of a tileset's part table. */
export class TileStyles {
  private readonly byRow: BundleStyles;
  private dress: ReturnType<BundleStyles['dress']>;
  private styledRows: Uint32Array = new Uint32Array(0);
  private regions = new WeakMap<Node, RegionStyle>();

  constructor(
    rows: PartRows,
    private readonly styles: PartStyles,
  ) {
    this.byRow = new BundleStyles({ members: rows.rows });
    this.dress = this.byRow.dress(styles.whole);
  }

  get palette(): PartPalette | undefined {
    return this.dress.palette;
  }

  /** Takes over the styles of some rows, and tells whether more than the palette has changed. */
  follow(changedRows: Iterable<number>, styleOf: (row: number) => Style): boolean {
    const { styles } = this;
    let hasChanged = false;
    for (const row of changedRows) {
      hasChanged = this.byRow.set(row, styleOf(row), styles.whole) || hasChanged;
    }
    if (!hasChanged) return false;
    this.dress = this.byRow.dress(styles.whole);
    this.styledRows = sortRows([...this.dress.partOpacities!.keys(), ...this.dress.paintedParts!]);
    this.regions = new WeakMap();
    return true;
  }

  of(node: Node): RegionStyle {
    return this.regions.get(node) ?? this.regions.set(node, this.describe(node)).get(node)!;
  }

  dispose(): void {
    this.byRow.dispose();
  }

  private describe(node: Node): RegionStyle {
    const { partOpacities, paintedParts } = this.dress;
    const rows = rowsIn(node, this.styledRows);
    if (rows.length === 0) return UNSTYLED;
    const isPainted = rows.some((row) => paintedParts!.has(row));
    const opacities = new Map(
      rows.filter((row) => partOpacities!.has(row)).map((row) => [row, partOpacities!.get(row)!]),
    );
    const key = new Hasher().add(Number(isPainted)).addAll([...opacities].flat());
    return { isStyled: true, isPainted, opacities, key: key.digest() };
  }
}

export function sortRows(rows: Iterable<number>): Uint32Array {
  return Uint32Array.from(rows).sort();
}

/** Those of some sorted rows that a region may hold. */
export function rowsIn({ record: { partRanges, firstPart } }: Node, sorted: Uint32Array): number[] {
  const found: number[] = [];
  for (let range = 0; range < partRanges.length; range += 2) {
    const last = firstPart + partRanges[range + 1];
    for (let at = countBelow(sorted, firstPart + partRanges[range]); sorted[at] <= last; at++) found.push(sorted[at]);
  }
  return found;
}

function countBelow(sorted: Uint32Array, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

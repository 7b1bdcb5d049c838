import { Box3 } from 'three';
import { readPartId, type LODPartInfo } from '../../core/part-info';
import type { PartRow, PartTable } from '../../formats/tileset/format';

const box = new Box3();

/** A tileset's parts for one `partKey`, by id and by row of its part table. */
export class PartRows {
  readonly parts: LODPartInfo[] = [];
  /** For each row, the place in `parts` of the nearest part at or above it, or -1. */
  readonly numbers: Int32Array;
  readonly rows: readonly PartRow[];
  private readonly rowsById = new Map<string, number[]>();
  private readonly childRows: (number[] | undefined)[] = [];

  constructor(table: PartTable, partKey = table.partKey) {
    this.rows = table.parts;
    this.numbers = new Int32Array(this.rows.length);
    this.rows.forEach(({ name, parent, extras = {} }, row) => {
      const hasParent = parent >= 0 && parent < row;
      const above = hasParent ? this.numbers[parent] : -1;
      if (hasParent) (this.childRows[parent] ??= []).push(row);
      const id = readPartId({ name, extras }, partKey);
      this.numbers[row] = id ? this.parts.length : above;
      if (!id) return;
      this.parts.push({ id, name, extras, parent: this.parts[above] ?? null });
      if (!this.rowsById.get(id)?.push(row)) this.rowsById.set(id, [row]);
    });
  }

  partOf(row: number): LODPartInfo | null {
    return this.parts[this.numbers[row]] ?? null;
  }

  /** The rows with this id and all under them. */
  rowsOf(id: string): Set<number> {
    const rows = new Set(this.rowsById.get(id));
    for (const row of rows) for (const child of this.childRows[row] ?? []) rows.add(child);
    return rows;
  }

  /** In the model's space. */
  measure(id: string, target: Box3): Box3 {
    target.makeEmpty();
    for (const row of this.rowsOf(id)) if (this.rows[row].bounds) target.union(box.setFromArray(this.rows[row].bounds));
    return target;
  }
}

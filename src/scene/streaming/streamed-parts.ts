import type { PartRows } from '../../stream/part-rows';
import type { Owner } from '../placing/owner';
import type { Style } from '../placing/style';
import { StreamedPart } from './streamed-part';
import type { Tileset } from './tileset';

/** The parts of a tileset that one component's `<LODPart>`s show, by id. */
export class StreamedParts extends Map<string, StreamedPart> {
  /** Those that are drawn as meshes, and so are left out of the tiles. */
  private lifted = new Map<string, StreamedPart>();

  constructor(
    private readonly tileset: Tileset,
    private readonly owner: Owner,
  ) {
    super();
  }

  /** Notes as restyled the parts that are lifted or put back. */
  follow(table: PartRows | null): void {
    const { group, instances, styles } = this.owner;
    const ids = new Set([...(group.partMeshes ?? [])].map(({ request }) => request.id));
    for (const [id, part] of this) if ((!ids.has(id) || part.table !== table) && this.delete(id)) part.dispose();
    for (const id of ids)
      if (table && !this.has(id)) this.set(id, new StreamedPart(id, table, this.tileset, this.owner));

    // Tiles cannot leave a part out of one instance alone.
    const lifted = new Map(instances ? [] : [...this].filter(([, { content }]) => content?.isDrawn));
    for (const id of [...lifted.keys(), ...this.lifted.keys()])
      if (lifted.get(id) !== this.lifted.get(id)) styles.changed.push(id);
    this.lifted = lifted;
  }

  /** How the tiles draw a row of the part table. The result is reused by the next call. */
  styleInTiles(table: PartRows, row: number): Style {
    const style = this.owner.styles.resolvePart(table.partOf(row));
    for (const { rows } of this.lifted.values()) if (rows.has(row)) style.visible = false;
    return style;
  }

  dispose(): void {
    for (const part of this.values()) part.dispose();
  }
}

import type { Watches } from '../../graph/watch/watches';
import { NodeWatch } from '../../graph/watch/node-watch';
import type { PartRows } from '../../sources/streamed/part-rows';
import { StreamedPart } from '../../sources/streamed/streamed-part';
import type { Tileset } from '../../sources/streamed/tileset';
import type { Component } from '../handle/component';

/** The parts of a tileset that one component's `<LODPart>`s show, by id. */
export class StreamedParts {
  private readonly parts = new Map<string, StreamedPart>();
  /** The meshes of those that are in memory. */
  private readonly watches = new Map<string, NodeWatch>();

  constructor(
    private readonly tileset: Tileset,
    private readonly component: Component,
    private readonly shared: Watches,
  ) {}

  listMeshes(id: string): readonly NodeWatch[] {
    return this.watches.get(id)?.children ?? [];
  }

  /** Those that are drawn as meshes are lifted out of the tiles. */
  follow(ids: ReadonlySet<string>, table: PartRows | null): void {
    const { parts, watches } = this;
    const { instances, styles, user } = this.component;
    for (const [id, part] of parts) if ((!ids.has(id) || part.table !== table) && parts.delete(id)) part.dispose();
    for (const id of ids) if (table && !parts.has(id)) parts.set(id, new StreamedPart(id, table, this.tileset, user));

    for (const [id, watch] of watches)
      if (watch.object !== parts.get(id)?.content?.root && watches.delete(id))
        for (const { mesh } of watch.children) mesh!.dispose();
    for (const [id, { content }] of parts)
      if (content && !watches.has(id)) watches.set(id, new NodeWatch(content.root, null, false, this.shared));
    // Tiles cannot leave a part out of one instance alone.
    styles.lift(new Set(instances ? [] : [...ids].filter((id) => parts.get(id)?.content?.isDrawn)));
  }

  ask(): void {
    for (const part of this.parts.values()) part.ask();
  }

  dispose(): void {
    this.follow(new Set(), null);
  }
}

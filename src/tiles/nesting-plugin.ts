import type { Tile } from '3d-tiles-renderer/core';
import { checkNesting } from '../sources/streamed/nesting';

/** The library would follow a tileset that holds itself until its cache is full. */
export class NestingPlugin {
  readonly name = 'r3f-lod:nesting';

  /** For the root of an external tileset this is called as it is parsed, so what it throws fails that file. */
  preprocessNode(tile: Tile, _folder: string, parent: Tile | null): void {
    const url = parent && findTilesetUrl(parent);
    if (!url || parent.children?.includes(tile)) return;
    const above: string[] = [];
    for (let holder = parent.parent; holder; holder = holder.parent) above.push(findTilesetUrl(holder));
    checkNesting(url, above.filter(Boolean));
  }
}

/** Empty unless the tile's content is a tileset. */
function findTilesetUrl({ content, internal }: Tile): string {
  const uri = content?.uri ?? '';
  return /\.json(\?|$)/.test(uri) ? new URL(uri, `${internal.basePath}/`).href : '';
}

import type { Notices } from '../core/notices';

interface TileJson {
  boundingVolume: object;
  geometricError: number;
  refine?: string;
  content?: object;
  contents?: object[];
  children: TileJson[];
}

/** The library draws nothing for a tile that has several `contents`, so each becomes a tile of its own. */
export class ContentsPlugin {
  readonly name = 'r3f-lod:contents';

  constructor(private readonly notices: Notices) {}

  preprocessNode(tile: TileJson, _folder: string, parent: TileJson | null): void {
    const { contents, boundingVolume, geometricError, children, refine } = tile;
    if (!contents) return;
    if (refine === 'REPLACE' && children.length > 0) {
      return this.notices.warn('<LODTiles> does not draw a tile with several contents that its children replace.');
    }
    tile.children = contents.map((content) => ({ boundingVolume, geometricError: 0, content, children: [] }));
    if (children.length > 0) tile.children.push({ boundingVolume, geometricError, children });
    // So that whatever reaches it goes on to its contents.
    tile.geometricError = parent?.geometricError ?? Number.MAX_VALUE;
  }
}

import { FORMAT_VERSION, mapUris } from './format';
import type { TileJson, TileRegion, TilesetJson, TilesetRecord } from './format';

/** Tiles within one file. A chain of 20 levels in each of 25 nested regions is past any real model. */
const MOST_DEPTH = 500;

export interface TilesetIndex extends TilesetRecord {
  root: TileRegion;
}

/** True for a tileset that the command wrote, of any version. */
export function isBuiltTileset(json: unknown): json is TilesetJson {
  return typeof (json as Partial<TilesetJson> | null)?.asset?.extras?.r3fLod?.version === 'number';
}

/** The regions in `tileset.json` or in a nested index. `resolve` is given each URI, which is relative to that file. */
export function readIndex(json: unknown, resolve: (uri: string) => string): TilesetIndex {
  if (!isBuiltTileset(json)) throw new Error('it is not a tileset that `r3f-lod build` wrote');
  const { version, judged, parts } = json.asset.extras.r3fLod;
  if (version > FORMAT_VERSION) {
    throw new Error(`it has format version ${version}, and this r3f-lod reads up to ${FORMAT_VERSION}. Update r3f-lod`);
  }
  const readRegions = (tile: TileJson, depth: number): TileRegion[] => {
    if (depth > MOST_DEPTH) throw new Error(`its tiles are nested more than ${MOST_DEPTH} deep`);
    const children = (tile.children ?? []).flatMap((child) => readRegions(child, depth + 1));
    return tile.extras?.region ? [{ ...mapUris(tile.extras.region, resolve), children }] : children;
  };
  if (!json.root?.extras?.region) throw new Error('its root tile has no `extras.region`. Build it again');
  return { version, judged, parts: parts && { ...parts, uri: resolve(parts.uri) }, root: readRegions(json.root, 0)[0] };
}

import { mapUris, type RegionRecord, type TileLevel } from '../../formats/tileset/format';

/** A region whose files are written and whose index is not. Its URIs are names in the store. */
export interface BuiltRegion extends RegionRecord {
  levels: BuiltLevel[];
  children: BuiltRegion[];
  /** A file of points: the start and the end of each edge where another region goes on. */
  border?: string;
}

export interface BuiltLevel extends TileLevel {
  /** The GLB that other viewers draw. An impostor has none. */
  content?: string;
  /** The shared images of a `content` that is not the `mesh`. */
  contentImages?: string[];
}

export function listRegions<Region extends { children: Region[] }>(root: Region): Region[] {
  return [root, ...root.children.flatMap(listRegions)];
}

/** The names of the files that a region and those under it use. */
export function listFiles(root: BuiltRegion): string[] {
  const names = new Set<string>();
  for (const region of listRegions(root)) {
    mapUris(region, (name) => (names.add(name), name));
    for (const { content, contentImages = [] } of region.levels) {
      for (const name of content ? [content, ...contentImages] : []) names.add(name);
    }
  }
  return [...names];
}

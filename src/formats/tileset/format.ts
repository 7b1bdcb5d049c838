import type { Box } from '../../core/box';
import type { Level } from '../../levels/level-tree';
import type { Vector } from '../../levels/picture/view';

/** Raised whenever a reader of the version before could misread a tileset. */
export const FORMAT_VERSION = 1;

/** A `LevelTree` whose levels are files. Lengths are in model units, with y up. */
export interface TileRegion extends RegionRecord {
  children: TileRegion[];
}

/** What `extras.region` holds on the first tile of each region. */
export interface RegionRecord {
  /** Holds the region's source and all of its levels. `origin` is already added. */
  bounds: Box;
  /** Of a sphere round the centre of `bounds` that holds the same. */
  radius: number;
  /** Vertices, bakes and copies are relative to this point. It is zero unless the coordinates are big. */
  origin: Vector;
  sourceTriangles: number;
  /** Added to the part numbers in the region's files, it gives rows of the part table. */
  firstPart: number;
  /** Pairs of a first and a last part number, before `firstPart` is added. They cover all that is in the region. */
  partRanges: number[];
  /** Finest first, by rising error: both chains, as `chainOf` takes them. May be empty when there are children. */
  levels: TileLevel[];
  /** Set when each level is drawn once for each copy. Such a region has no children. */
  copies?: { uri: string; count: number };
  /** Set when the region is only a stub, with no levels or children: the root of this index file takes its place. */
  index?: string;
}

export interface TileLevel extends Pick<Level, 'kind' | 'error' | 'spare'> {
  /** The mean distance from the source's vertices. Bakes have none. */
  meanError?: number;
  /** As drawn, with all copies. */
  triangles: number;
  /** Of `mesh` and `bake` together. */
  bytes: number;
  /** Of the same on the GPU, with mipmaps. */
  decodedBytes: number;
  /** A GLB. Beside a bake it holds what that could not take in, and is absent when there is nothing. */
  mesh?: string;
  /** A proxy or an impostor, for `decodeBake`. */
  bake?: string;
  /** The image files that `mesh` refers to, which other levels may share. They count in neither size above. */
  images?: SharedImage[];
}

export interface SharedImage {
  uri: string;
  bytes: number;
  decodedBytes: number;
}

/** What `asset.extras.r3fLod` holds in `tileset.json`. A nested index has only the version. */
export interface TilesetRecord {
  version: number;
  /** True when its bakes passed on mean colour and the worst patch too. Early tilesets promise only few off pixels. */
  judged?: boolean;
  /** A `PartTable` in JSON. */
  parts?: { uri: string; count: number };
}

/** One row for each node of the inputs that may be a part. A parent's row comes before those of its children. */
export interface PartTable {
  /** The field of `extras` that was given as `--part-key`. */
  partKey?: string;
  parts: PartRow[];
}

export interface PartRow {
  /** As written in the input; empty when it has none. */
  name: string;
  /** The parent's row, or -1. */
  parent: number;
  extras?: Record<string, unknown>;
  /** Of the triangles that are under no deeper row; absent when there are none. */
  bounds?: Box;
}

/** As much of 3D Tiles 1.1 as the command writes. */
export interface TilesetJson {
  asset: { version: '1.1'; extras: { r3fLod: TilesetRecord } };
  geometricError: number;
  root: TileJson;
}

export interface TileJson {
  /** With z up, as 3D Tiles has it. */
  boundingVolume: { box: number[] };
  geometricError: number;
  refine?: 'REPLACE';
  content?: { uri: string };
  children?: TileJson[];
  extras?: { region: RegionRecord };
}

/** A copy of a record with each of its own URIs replaced. */
export function mapUris(record: RegionRecord, map: (uri: string) => string): RegionRecord {
  const { levels, copies, index } = record;
  return {
    ...record,
    levels: levels.map((level) => ({
      ...level,
      mesh: level.mesh && map(level.mesh),
      bake: level.bake && map(level.bake),
      images: level.images?.map((image) => ({ ...image, uri: map(image.uri) })),
    })),
    copies: copies && { ...copies, uri: map(copies.uri) },
    index: index && map(index),
  };
}

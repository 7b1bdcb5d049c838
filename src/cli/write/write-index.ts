import { join } from 'node:path';
import { boxCenter } from '../../core/box';
import { FORMAT_VERSION, mapUris } from '../../formats/tileset/format';
import type { PartTable, RegionRecord, TileJson, TilesetJson, TilesetRecord } from '../../formats/tileset/format';
import type { BuiltLevel, BuiltRegion } from './built-region';
import { INDEX_NAME, TILES_FOLDER, type Store } from './store';

/** A region's children move to files of their own when its file would hold more levels: some 60 kB before gzip. */
const MOST_LEVELS = 160;
/** The root's file is read before anything can be drawn, so it is smaller. */
const MOST_ROOT_LEVELS = 40;
/** A child with fewer is not worth a request. */
const LEAST_LEVELS = 12;

/** Gives the URI of a file in the store, from the index that names it. */
type Link = (name: string) => string;

/**
 * Writes the nested indexes and the part table, publishes all that they name, and then replaces `tileset.json` in one
 * step. Returns the names of the published files.
 */
export function writeIndex(root: BuiltRegion, table: PartTable, store: Store): Set<string> {
  const names = new Set<string>();
  const linkBeside: Link = (name) => (names.add(name), name);
  const linkFromTop: Link = (name) => `${TILES_FOLDER}/${linkBeside(name)}`;

  /** Moves the largest subtrees out, from the leaves up, and leaves stubs. */
  const nest = (region: BuiltRegion, aboveError: number, mostLevels: number): BuiltRegion => {
    const error = chooseTiles(region, aboveError).at(-1)?.error ?? aboveError;
    const children = region.children.map((child) => nest(child, error, MOST_LEVELS));
    const nested = { ...region, children };
    for (const child of children.toSorted((a, b) => countLevels(b) - countLevels(a))) {
      if (countLevels(nested) <= mostLevels || countLevels(child) < LEAST_LEVELS) break;
      const index = store.put(JSON.stringify(toTileset(child, error, linkBeside, { version: FORMAT_VERSION })), 'json');
      children[children.indexOf(child)] = { ...child, levels: [], children: [], copies: undefined, index };
    }
    return nested;
  };

  const topError = 2 * root.radius;
  const parts = { uri: linkFromTop(store.put(JSON.stringify(table), 'json')), count: table.parts.length };
  const record = { version: FORMAT_VERSION, judged: true, parts };
  const tileset = toTileset(nest(root, topError, MOST_ROOT_LEVELS), topError, linkFromTop, record);
  for (const name of names) store.publish(name);
  store.replace(join(store.folder, INDEX_NAME), JSON.stringify(tileset));
  return names;
}

function countLevels({ levels, children }: BuiltRegion): number {
  return children.reduce((sum, child) => sum + countLevels(child), Math.max(1, levels.length));
}

function toTileset(root: BuiltRegion, aboveError: number, link: Link, r3fLod: TilesetRecord): TilesetJson {
  const tile = { ...toTile(root, aboveError, link), refine: 'REPLACE' as const };
  return { asset: { version: '1.1', extras: { r3fLod } }, geometricError: aboveError, root: tile };
}

/** A tile with nothing to draw has its parent's error, so that a viewer which has come this far goes on. */
function toTile(region: BuiltRegion, aboveError: number, link: Link): TileJson {
  const { bounds, index } = region;
  const [x, y, z] = boxCenter(bounds);
  const [halfX, halfY, halfZ] = [bounds[3] - x, bounds[4] - y, bounds[5] - z];
  const boundingVolume = { box: [x, 0 - z, y, halfX, 0, 0, 0, halfZ, 0, 0, 0, halfY] };
  const chosen = chooseTiles(region, aboveError);
  for (const { contentImages = [] } of chosen) contentImages.forEach(link);
  const steps = chosen.length > 0 ? chosen : [{ error: aboveError, content: index }];
  const below = region.children.map((child) => toTile(child, steps.at(-1)!.error, link));
  const [top] = steps.reduceRight(
    (children: TileJson[], { error, content }) => [
      {
        boundingVolume,
        geometricError: error,
        content: content ? { uri: link(content) } : undefined,
        children: children.length > 0 ? children : undefined,
      },
    ],
    below,
  );
  return { extras: { region: mapUris(toRecord(region), link) }, ...top };
}

/** The levels for other viewers, coarsest first: those that glTF can show, each with fewer triangles or bytes. */
function chooseTiles({ levels }: BuiltRegion, aboveError: number): BuiltLevel[] {
  const chosen: BuiltLevel[] = [];
  for (const level of levels) {
    if (!level.content || level.error > aboveError || level.triangles > (chosen[0]?.triangles ?? Infinity)) continue;
    chosen.unshift(level);
  }
  return chosen;
}

function toRecord({ children: _children, border: _border, levels, ...region }: BuiltRegion): RegionRecord {
  return { ...region, levels: levels.map(({ content: _content, contentImages: _images, ...level }) => level) };
}

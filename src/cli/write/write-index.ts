import { join } from 'node:path';
import { FORMAT_VERSION, mapUris } from '../../levels/tileset/format';
import type { PartTable, RegionRecord, TileJson, TilesetJson, TilesetRecord } from '../../levels/tileset/format';
import { centerOf } from '../make/space';
import type { BuiltLevel, BuiltRegion } from './built-region';
import { INDEX_NAME, TILES_FOLDER, type Store } from './store';

/** A region's children move to files of their own when its file would hold more levels: some 60 kB before gzip. */
const MOST_LEVELS = 160;
/** The root's file is read before anything can be drawn, so it is smaller. */
const MOST_ROOT_LEVELS = 40;
/** A child with fewer is not worth a request. */
const LEAST_LEVELS = 12;

/** Writes the nested indexes and the part table, then `tileset.json` in one step. Returns the names of the former. */
export function writeIndex(root: BuiltRegion, table: PartTable, store: Store): string[] {
  const names = [store.put(JSON.stringify(table), 'json')];

  /** Moves the largest subtrees out, from the leaves up, and leaves stubs. */
  const nest = (region: BuiltRegion, aboveError: number, mostLevels: number): BuiltRegion => {
    const error = chooseTiles(region, aboveError).at(-1)?.error ?? aboveError;
    const children = region.children.map((child) => nest(child, error, MOST_LEVELS));
    const nested = { ...region, children };
    for (const child of children.toSorted((a, b) => countLevels(b) - countLevels(a))) {
      if (countLevels(nested) <= mostLevels || countLevels(child) < LEAST_LEVELS) break;
      names.push(store.put(JSON.stringify(toTileset(child, error, '', { version: FORMAT_VERSION })), 'json'));
      children[children.indexOf(child)] = {
        ...child,
        levels: [],
        children: [],
        copies: undefined,
        index: names.at(-1),
      };
    }
    return nested;
  };

  const topError = 2 * root.radius;
  const prefix = `${TILES_FOLDER}/`;
  const record = { version: FORMAT_VERSION, parts: { uri: prefix + names[0], count: table.parts.length } };
  const tileset = toTileset(nest(root, topError, MOST_ROOT_LEVELS), topError, prefix, record);
  store.replace(join(store.folder, INDEX_NAME), JSON.stringify(tileset));
  return names;
}

function countLevels({ levels, children }: BuiltRegion): number {
  return children.reduce((sum, child) => sum + countLevels(child), Math.max(1, levels.length));
}

function toTileset(root: BuiltRegion, aboveError: number, prefix: string, r3fLod: TilesetRecord): TilesetJson {
  const tile = { ...toTile(root, aboveError, prefix), refine: 'REPLACE' as const };
  return { asset: { version: '1.1', extras: { r3fLod } }, geometricError: aboveError, root: tile };
}

/** A tile with nothing to draw has its parent's error, so that a viewer which has come this far goes on. */
function toTile(region: BuiltRegion, aboveError: number, prefix: string): TileJson {
  const { bounds, index } = region;
  const [x, y, z] = centerOf(bounds);
  const [halfX, halfY, halfZ] = [bounds[3] - x, bounds[4] - y, bounds[5] - z];
  const boundingVolume = { box: [x, 0 - z, y, halfX, 0, 0, 0, halfZ, 0, 0, 0, halfY] };
  const chosen = chooseTiles(region, aboveError);
  const steps = chosen.length > 0 ? chosen : [{ error: aboveError, content: index }];
  const below = region.children.map((child) => toTile(child, steps.at(-1)!.error, prefix));
  const [top] = steps.reduceRight(
    (children: TileJson[], { error, content }) => [
      {
        boundingVolume,
        geometricError: error,
        content: content ? { uri: prefix + content } : undefined,
        children: children.length > 0 ? children : undefined,
      },
    ],
    below,
  );
  return { extras: { region: mapUris(toRecord(region), (name) => prefix + name) }, ...top };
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

import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Level } from '../levels/level-tree';
import { listFiles, listRegions, type BuiltLevel, type BuiltRegion } from './write/built-region';
import { INDEX_NAME, type Store } from './write/store';

export interface BuildReport {
  /** The path of `tileset.json`. */
  tileset: string;
  inputs: number;
  parts: number;
  sourceTriangles: number;
  /** Of all in `tiles/`. */
  bytes: number;
  /** What the kit fetches for a first whole picture, without the index. */
  firstPictureBytes: number;
  /** For each kind of level that there is. `bytes` leave out shared images. */
  kinds: { kind: Level['kind']; levels: number; triangles: number; bytes: number; largestError: number }[];
  jobs: number;
  /** Those that an earlier run had done. */
  reusedJobs: number;
  seconds: number;
  warnings: string[];
}

const KINDS: Level['kind'][] = ['source', 'mesh', 'proxy', 'impostor'];

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function describeBuild(
  root: BuiltRegion,
  store: Store,
  published: ReadonlySet<string>,
): Pick<BuildReport, 'tileset' | 'sourceTriangles' | 'bytes' | 'firstPictureBytes' | 'kinds'> {
  const all = listRegions(root).flatMap(({ levels }) => levels);
  const countBytes = (names: Iterable<string>): number =>
    sum([...new Set(names)].map((name) => statSync(join(store.tilesFolder, name)).size));
  const kinds = KINDS.map((kind) => {
    const levels = all.filter((level) => level.kind === kind);
    return {
      kind,
      levels: levels.length,
      triangles: sum(levels.map(({ triangles }) => triangles)),
      bytes: sum(levels.map(({ bytes }) => bytes)),
      largestError: levels.reduce((most, { error }) => Math.max(most, error), 0),
    };
  });
  return {
    tileset: join(store.folder, INDEX_NAME),
    sourceTriangles: root.sourceTriangles,
    bytes: countBytes(published),
    firstPictureBytes: countBytes(listFirstFiles(root)),
    kinds: kinds.filter(({ levels }) => levels > 0),
  };
}

/** The kit starts with the level that takes the least memory. */
function listFirstFiles(region: BuiltRegion): string[] {
  const weigh = ({ decodedBytes, images = [] }: BuiltLevel): number =>
    decodedBytes + sum(images.map((image) => image.decodedBytes));
  const [lightest] = region.levels.toSorted((a, b) => weigh(a) - weigh(b));
  if (!lightest) return region.children.flatMap(listFirstFiles);
  return listFiles({ ...region, levels: [{ ...lightest, content: undefined }], children: [] });
}

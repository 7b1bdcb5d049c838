import { readFileSync } from 'node:fs';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';
import { mapUris, type TileJson, type TileRegion, type TilesetJson } from '../../formats/tileset/format';
import { readIndex, type TilesetIndex } from '../../formats/tileset/read-index';
import { describeError, FileError } from '../errors';
import { hashOf } from '../hash';
import { INDEX_NAME } from '../write/store';
import type { Findings } from './findings';

/** Reads the whole index, with absolute paths as URIs, and checks every file that it names. */
export function loadTileset(folder: string, findings: Findings): TilesetIndex {
  const verdicts = new Map<string, boolean>();
  const checkFile = (path: string): boolean => {
    if (!verdicts.has(path)) {
      const problem = findProblem(path, folder);
      findings.expect('files', !problem, `${relative(folder, path)}: ${problem}`);
      verdicts.set(path, !problem);
    }
    return verdicts.get(path)!;
  };

  const loadIndex = (path: string): TilesetIndex => {
    const json = JSON.parse(readFileSync(path, 'utf8')) as TilesetJson;
    const locate = (uri: string): string => resolve(dirname(path), uri);
    const index = readIndex(json, locate);
    const checkContents = ({ content, children }: TileJson): void => {
      if (content) checkFile(locate(content.uri));
      children?.forEach(checkContents);
    };
    checkContents(json.root);
    if (index.parts) checkFile(index.parts.uri);
    return { ...index, root: expand(index.root) };
  };
  // An index that is named by its own hash cannot lead back to itself.
  const expand = (region: TileRegion): TileRegion => {
    mapUris(region, (path) => (checkFile(path), path));
    if (region.index && checkFile(region.index)) return loadIndex(region.index).root;
    return { ...region, children: region.children.map(expand) };
  };

  try {
    return loadIndex(join(folder, INDEX_NAME));
  } catch (cause) {
    throw new FileError(join(folder, INDEX_NAME), cause);
  }
}

function findProblem(path: string, folder: string): string | null {
  if (!path.startsWith(folder + sep)) return 'it lies outside the folder';
  try {
    return hashOf(readFileSync(path)) === parse(path).name ? null : 'it is cut off or changed';
  } catch (error) {
    return describeError(error);
  }
}

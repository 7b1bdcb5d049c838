import type { LOD } from 'three';
import { groupLevelsByName } from '../core/level-names';
import { readThresholds, type AuthoredThresholds } from '../core/thresholds';
import type { NodeWatch } from './watch/node-watch';

/** Siblings of which one is drawn at a time, finest first. */
export interface LevelSet {
  readonly anchor: NodeWatch;
  readonly levels: readonly NodeWatch[];
  /** Null when their errors are to be measured. */
  readonly thresholds: AuthoredThresholds | null;
}

/** The root's children when it has thresholds; otherwise nodes named `_LOD0`, `_LOD1`..., and three's own `LOD`s. */
export function findLevelSets(root: NodeWatch, authored: AuthoredThresholds | null): LevelSet[] {
  if (authored) return root.children.length > 0 ? [{ anchor: root, levels: root.children, thresholds: authored }] : [];
  const own = 'isLOD' in root.object && root.children.length > 0 ? [readLOD(root)] : readNames(root);
  const taken = new Set(own.flatMap((set) => set.levels));
  const below = root.children.filter((child) => child.children.length > 0 && !taken.has(child));
  return [...own, ...below.flatMap((child) => findLevelSets(child, null))];
}

function readLOD(anchor: NodeWatch): LevelSet {
  const { levels } = anchor.object as LOD;
  return {
    anchor,
    levels: levels.flatMap(({ object }) => anchor.children.filter((child) => child.object === object)),
    thresholds: levels.length > 0 ? readThresholds({ distances: levels.map(({ distance }) => distance) }) : null,
  };
}

function readNames(anchor: NodeWatch): LevelSet[] {
  const { lodCoverage } = anchor.object.userData as { lodCoverage?: number[] };
  return groupLevelsByName(anchor.children, ({ name, object }) => name || object.name).map((levels) => {
    const thresholds = lodCoverage?.length === levels.length ? readThresholds({ coverage: lodCoverage }) : null;
    return { anchor, levels, thresholds };
  });
}

export function isSameSet(a: LevelSet, b: LevelSet): boolean {
  return a.levels.length === b.levels.length && a.levels.every((level, at) => level === b.levels[at]);
}

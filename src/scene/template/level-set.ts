import type { LOD } from 'three';
import { readThresholds, type AuthoredThresholds } from '../../core/thresholds';
import type { NodeWatch } from '../watch/node-watch';

/** Siblings of which one is drawn at a time, finest first. */
export interface LevelSet {
  readonly anchor: NodeWatch;
  readonly levels: readonly NodeWatch[];
  /** Null when their errors are to be measured. */
  readonly thresholds: AuthoredThresholds | null;
}

const LEVEL_NAME = /^(.*)_LOD(\d+)$/i;

/** A name without its `_LOD0`, `_LOD1`... */
export function familyOf(name: string): string {
  return LEVEL_NAME.exec(name)?.[1] ?? name;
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
  const families = new Map<string, Map<number, NodeWatch>>();
  for (const child of anchor.children) {
    const [, family, number] = LEVEL_NAME.exec(child.name) ?? [];
    if (number === undefined) continue;
    // Copies of one asset, side by side, share their names.
    let name = family;
    while (families.get(name)?.has(Number(number))) name += '+';
    families.set(name, (families.get(name) ?? new Map<number, NodeWatch>()).set(Number(number), child));
  }
  const { lodCoverage } = anchor.object.userData as { lodCoverage?: number[] };
  return [...families.values()]
    .filter((family) => family.size > 1)
    .map((family) => {
      const levels = [...family].sort(([a], [b]) => a - b).map(([, node]) => node);
      const thresholds = lodCoverage?.length === levels.length ? readThresholds({ coverage: lodCoverage }) : null;
      return { anchor, levels, thresholds };
    });
}

export function isSameSet(a: LevelSet, b: LevelSet): boolean {
  return a.levels.length === b.levels.length && a.levels.every((level, at) => level === b.levels[at]);
}

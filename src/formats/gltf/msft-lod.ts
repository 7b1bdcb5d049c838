import { Group, Matrix4, type Object3D } from 'three';
import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { clone as cloneWithBones } from 'three/addons/utils/SkeletonUtils.js';
import type { GltfJson } from './gltf-file';

const IDENTITY = new Matrix4();

/**
 * Turns a node with `MSFT_lod` into a group of `<name>_LOD0`, `<name>_LOD1`... The group takes the node's name, extras
 * and transform, so an animation moves all levels. `userData.lodCoverage` holds the file's thresholds, if it has any.
 */
export function msftLodPlugin(parser: GLTFParser): GLTFLoaderPlugin {
  const { nodes } = parser.json as GltfJson;

  const loadLevels = async (index: number, ids: number[]): Promise<Group> => {
    const [finest, ...coarser]: Object3D[] = await Promise.all([
      parser.loadNode(index),
      ...ids.map((id) => parser.getDependency('node', id)),
    ]);
    const group = groupLevels(
      [finest, ...coarser.map(copyLevel)],
      finest.name || parser.createUniqueName(`node_${index}`),
    );
    const coverage = toCoverage(nodes[index].extras?.MSFT_screencoverage, group.children.length);
    if (coverage) group.userData.lodCoverage = coverage;
    return group;
  };

  return {
    name: 'MSFT_lod',
    loadNode(index) {
      const ids = listCoarserLevels(nodes[index]);
      return ids.length > 0 ? loadLevels(index, ids) : null;
    },
  };
}

export function listCoarserLevels({ extensions }: GltfJson['nodes'][number]): number[] {
  return (extensions?.MSFT_lod as { ids?: number[] } | undefined)?.ids ?? [];
}

/** Several nodes may name the same coarser level. */
function copyLevel(level: Object3D): Object3D {
  return level.getObjectByProperty('isBone', true) ? cloneWithBones(level) : level.clone();
}

function groupLevels(levels: Object3D[], name: string): Group {
  const [finest] = levels;
  const group = new Group();
  group.name = name;
  group.position.copy(finest.position);
  group.quaternion.copy(finest.quaternion);
  group.scale.copy(finest.scale);
  group.userData = finest.userData;
  group.updateMatrix();
  const toGroup = group.matrix.clone().invert();

  levels.forEach((level, index) => {
    level.name = `${name}_LOD${index}`;
    level.userData = { name: '' };
    level.updateMatrix();
    // A level without a transform of its own stands where the finest does.
    const isInPlace = level.matrix.equals(group.matrix) || level.matrix.equals(IDENTITY);
    (isInPlace ? IDENTITY : level.matrix.premultiply(toGroup)).decompose(level.position, level.quaternion, level.scale);
  });
  return group.add(...levels);
}

/**
 * The extension gives shares of the screen's area. A sphere of coverage c covers pi c² / 4 of a square screen; on a
 * wider one that errs towards detail. The numbers are only a hint, so ones that make no sense are passed over.
 */
function toCoverage(shares: unknown, levelCount: number): number[] | undefined {
  if (!Array.isArray(shares) || shares.length < levelCount - 1) return undefined;
  const coverage = Array.from(
    { length: levelCount },
    (_, level) => 2 * Math.sqrt(Number(shares[level] ?? 0) / Math.PI),
  );
  return coverage.every((least, level) => least < (coverage[level - 1] ?? Infinity)) ? coverage : undefined;
}

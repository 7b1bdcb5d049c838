import type { Bake } from '../../levels/bake';
import { listSource, type Level, type LevelTree } from '../../levels/level-tree';
import type { Vector } from '../../levels/picture/view';
import { sumTriangles, type Primitive } from '../../levels/source-model';
import { encodeBake } from '../../formats/tileset/bake-file';
import { measureMeanError, toTree } from '../make/mean-error';
import { coverParts } from '../make/part-ranges';
import { moveBox } from '../make/space';
import type { Material } from '../read/material';
import type { Settings } from '../settings';
import type { BuiltLevel, BuiltRegion } from './built-region';
import { encodeBakeImage } from './encode-image';
import { countTextureBytes, MeshWriter } from './mesh-writer';
import { describeProxy } from './proxy-material';
import type { Store } from './store';
import { addTextureSteps } from './texture-steps';

/** Eight bits show as bands only in a highlight that is seen from near. */
const NORMAL_BITS = { source: 11, coarser: 8 };

export interface MeasuredLevel extends Level {
  /** When its maker has not measured it, it is measured here. */
  meanError?: number;
}

export interface TreeOrder {
  store: Store;
  settings: Settings;
  materials: readonly Material[];
  origin: Vector;
  gridExponent: number;
  /** What the levels were made from, when no leaf's first level is that. */
  source?: Primitive[];
}

/** Writes the files of every level in a tree. */
export function writeTree(root: LevelTree, order: TreeOrder): Promise<BuiltRegion> {
  const { store, settings, materials, origin, gridExponent } = order;
  const { maxError = Infinity } = settings;
  const meshWriter = new MeshWriter(store, settings.textureFormat);

  const writeLevel = async (
    { kind, error, spare, primitives, bake, meanError }: MeasuredLevel,
    source: Primitive[],
  ): Promise<BuiltLevel> => {
    const normalBits = kind === 'source' ? NORMAL_BITS.source : NORMAL_BITS.coarser;
    const meshOrder = { primitives, materials, error, origin, gridExponent, normalBits };
    const mesh = primitives.length > 0 ? await meshWriter.write(meshOrder) : undefined;
    const level: BuiltLevel = {
      kind,
      error: roundUp(error),
      spare,
      triangles: sumTriangles(primitives),
      bytes: mesh?.bytes ?? 0,
      decodedBytes: mesh?.decodedBytes ?? 0,
      mesh: mesh?.name,
      images: mesh?.images.length ? mesh.images : undefined,
    };
    if (!bake) {
      meanError ??= primitives === source ? 0 : measureMeanError(source, toTree(primitives));
      return { ...level, meanError: roundUp(Math.min(meanError, error)), content: level.mesh };
    }
    const file = await encodeBake(bake, encodeBakeImage);
    level.bake = store.put(file, 'bake');
    level.bytes += file.length;
    level.decodedBytes += countBakeBytes(bake);
    level.triangles += bake.kind === 'proxy' ? bake.indices.length / 3 : 2;
    if (bake.kind === 'impostor') return level;
    const parts = new Uint32Array(bake.attributes.position.array.length / 3);
    const shell = { material: materials.length, attributes: bake.attributes, indices: bake.indices, parts };
    const withShell = { primitives: [shell, ...primitives], materials: [...materials, describeProxy(bake)] };
    const content = await meshWriter.write({ ...meshOrder, ...withShell });
    return { ...level, content: content.name, contentImages: content.images.map(({ uri }) => uri) };
  };

  const writeRegion = async (tree: LevelTree, parentError: number): Promise<BuiltRegion> => {
    const source = order.source ?? listSource(tree);
    const stepped = settings.ratios ? tree.levels : addTextureSteps(tree.levels, materials, parentError);
    const levels: BuiltLevel[] = [];
    for (const level of stepped) if (level.error <= maxError) levels.push(await writeLevel(level, source));
    const children: BuiltRegion[] = [];
    for (const child of tree.children) children.push(await writeRegion(child, tree.levels[0]?.error ?? parentError));
    return {
      bounds: moveBox(tree.bounds, origin),
      radius: roundUp(tree.radius),
      origin,
      sourceTriangles: sumTriangles(source),
      firstPart: 0,
      partRanges: coverParts(source.map(({ parts }) => parts)),
      levels,
      children,
    };
  };
  return writeRegion(root, root.radius / 2);
}

/** To four digits, which keeps the index small. */
export function roundUp(length: number): number {
  const rounded = Number(length.toPrecision(4));
  return rounded >= length ? rounded : Number((rounded + 10 ** (Math.floor(Math.log10(length)) - 3)).toPrecision(4));
}

/** At most: a map that is the same all over takes no texture. */
function countBakeBytes(bake: Bake): number {
  const arrays =
    bake.kind === 'proxy' ? [bake.indices, ...Object.values(bake.attributes).map(({ array }) => array)] : [];
  return arrays.reduce(
    (sum, array) => sum + array.byteLength,
    countTextureBytes(bake.maps) * (bake.maps.emissive ? 4 : 3),
  );
}

import { Matrix4, type Mesh, type SkinnedMesh } from 'three';
import { Hasher } from '../core/hasher';
import type { Steps } from '../core/sliced-jobs';
import type { SkinnedModel, Skin } from '../levels/skinned/skinned-model';
import { ATTRIBUTE_NAMES, type Attributes } from '../levels/source-model';
import { hashAttributes } from '../graph/geometry-key';
import type { AnyAttribute } from '../graph/watch/attributes';
import type { MeshWatch, Run } from '../graph/watch/mesh-watch';

export type SkinnedShape = Omit<SkinnedModel, 'materials' | 'textures'>;

const VERTICES_PER_STEP = 20_000;

/** A key that is equal for meshes that can share levels. */
export function* hashSkinned({ mesh, runs }: MeshWatch): Steps<number> {
  const { index, attributes, morphAttributes, morphTargetsRelative } = mesh.geometry;
  const hasher = new Hasher().addText(JSON.stringify([Object.keys(attributes), morphTargetsRelative, readBones(mesh)]));
  for (const { start, count, material } of runs) hasher.addAll([start, count, material.material.map?.id ?? -1]);
  const all = [index, ...Object.values(attributes), ...Object.values(morphAttributes).flat()];
  return hasher.add(yield* hashAttributes(all)).digest();
}

/** The mesh as floats, whether it is quantized, interleaved or unindexed. */
export function* readSkinned({ mesh, runs }: MeshWatch): Steps<SkinnedShape> {
  const { index, attributes: given, morphAttributes, morphTargetsRelative } = mesh.geometry;
  const bones = readBones(mesh);
  const attributes = {} as Attributes;
  for (const name of ATTRIBUTE_NAMES.filter((each) => each in given)) {
    const itemSize = name === 'position' ? 3 : given[name].itemSize;
    attributes[name] = { array: yield* readFloats(given[name], itemSize), itemSize };
  }
  const morphs: Float32Array[] = [];
  for (const target of morphAttributes.position ?? []) {
    const values = yield* readFloats(target, 3);
    morphs.push(morphTargetsRelative ? values : values.map((value, at) => value - attributes.position.array[at]));
  }
  const skin = bones && {
    bones,
    boneNumbers: yield* readFloats(given.skinIndex, 4),
    weights: yield* readFloats(given.skinWeight, 4),
  };
  const readRun = ({ start, count }: Run): Uint32Array =>
    new Uint32Array(count).map((_zero, at) => index?.getX(start + at) ?? start + at);
  return { attributes, morphs, skin, runs: runs.map(readRun) };
}

function* readFloats(attribute: AnyAttribute, itemSize: number): Steps<Float32Array> {
  const floats = new Float32Array(attribute.count * itemSize);
  for (let vertex = 0; vertex < attribute.count; vertex++) {
    for (let item = 0; item < Math.min(itemSize, attribute.itemSize); item++)
      floats[vertex * itemSize + item] = attribute.getComponent(vertex, item);
    if (vertex % VERTICES_PER_STEP === 0) yield;
  }
  return floats;
}

function readBones(mesh: Mesh): Skin['bones'] | null {
  const { skeleton, bindMatrix } = mesh as Partial<SkinnedMesh>;
  if (!skeleton) return null;
  const numbers = new Map<unknown, number>(skeleton.bones.map((bone, number) => [bone, number]));
  return skeleton.bones.map((bone, number) => {
    let above = bone?.parent;
    while (above && !numbers.has(above)) above = above.parent;
    const matrix = new Matrix4().multiplyMatrices(skeleton.boneInverses[number], bindMatrix!).invert();
    return { parent: numbers.get(above) ?? -1, matrix: matrix.toArray() };
  });
}

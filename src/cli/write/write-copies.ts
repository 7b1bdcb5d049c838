import type { GLTF } from '@gltf-transform/core';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { boxRadius } from '../../core/box';
import type { Vector } from '../../levels/picture/view';
import { encodeCopies, type Copies } from '../../formats/tileset/copies-file';
import { GlbWriter, openGlb } from '../../formats/glb';
import { ACCESSOR_TYPES, COMPONENT_TYPES } from '../../formats/tileset/mesh-file';
import { coverParts } from '../make/part-ranges';
import { joinBoxes, moveBox, transformBox } from '../make/space';
import type { Placement } from '../read/input';
import type { BuiltRegion } from './built-region';
import type { Store } from './store';
import { roundUp } from './write-tree';

const INSTANCING = 'EXT_mesh_gpu_instancing';

/** A region that draws the levels of `master` once for each placement. */
export function writeCopies(master: BuiltRegion, placements: Placement[], origin: Vector, store: Store): BuiltRegion {
  const count = placements.length;
  const fromOrigin = new Matrix4().makeTranslation(-origin[0], -origin[1], -origin[2]);
  const copies: Copies = {
    matrices: new Float32Array(placements.flatMap(({ matrix }) => matrix.clone().premultiply(fromOrigin).elements)),
    parts: Uint32Array.from(placements, ({ part }) => part),
  };
  const matrices = listMatrices(copies);
  const scale = matrices.reduce((most, matrix) => Math.max(most, matrix.getMaxScaleOnAxis()), 0);
  const bounds = moveBox(joinBoxes(matrices.map((matrix) => transformBox(master.bounds, matrix))), origin);
  return {
    bounds,
    radius: roundUp(boxRadius(bounds)),
    origin,
    sourceTriangles: master.sourceTriangles * count,
    firstPart: 0,
    partRanges: coverParts([copies.parts]),
    levels: master.levels.map((level) => ({
      ...level,
      error: roundUp(level.error * scale),
      meanError: level.meanError && roundUp(level.meanError * scale),
      triangles: level.triangles * count,
      content: level.content && store.put(addInstancing(store.get(level.content), copies, origin), 'glb'),
    })),
    copies: { uri: store.put(encodeCopies(copies), 'bin'), count },
    children: [],
  };
}

export function listMatrices({ matrices, parts }: Copies): Matrix4[] {
  return Array.from(parts, (_, copy) => new Matrix4().fromArray(matrices, copy * 16));
}

function addInstancing(glb: Uint8Array, copies: Copies, origin: Vector): Uint8Array {
  const { json, slice } = openGlb<Required<GLTF.IGLTF>>(glb);
  const writer = new GlbWriter();
  writer.add(slice({}));
  const count = copies.parts.length;
  const addAccessor = (values: ArrayLike<number>): number => {
    const range = writer.add(new Uint8Array(Float32Array.from(values).buffer));
    const bufferView = json.bufferViews.push({ buffer: 0, ...range }) - 1;
    const type = ACCESSOR_TYPES[values.length / count - 1];
    return (
      json.accessors.push({ bufferView, componentType: COMPONENT_TYPES.float32, count, type } as GLTF.IAccessor) - 1
    );
  };
  const poses = listMatrices(copies).map((matrix) => {
    const pose = { translation: new Vector3(), rotation: new Quaternion(), scale: new Vector3() };
    matrix.decompose(pose.translation, pose.rotation, pose.scale);
    return pose;
  });
  const attributes = {
    TRANSLATION: addAccessor(poses.flatMap(({ translation }) => translation.toArray())),
    ROTATION: addAccessor(poses.flatMap(({ rotation }) => rotation.normalize().toArray())),
    SCALE: addAccessor(poses.flatMap(({ scale }) => scale.toArray())),
  };
  json.nodes[0] = { mesh: 0, translation: [...origin], extensions: { [INSTANCING]: { attributes } } };
  json.extensionsUsed.push(INSTANCING);
  json.extensionsRequired.push(INSTANCING);
  json.buffers[0].byteLength = writer.byteLength;
  return writer.finish(json);
}

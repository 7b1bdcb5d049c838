import { BufferAttribute, BufferGeometry } from 'three';
import type { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';

/** three names the array type of each attribute, and Draco has its own name for it. */
const DATA_TYPES = {
  Float32Array: [Float32Array, 'DT_FLOAT32'],
  Int8Array: [Int8Array, 'DT_INT8'],
  Int16Array: [Int16Array, 'DT_INT16'],
  Uint8Array: [Uint8Array, 'DT_UINT8'],
  Uint16Array: [Uint16Array, 'DT_UINT16'],
  Uint32Array: [Uint32Array, 'DT_UINT32'],
} as const;
type ArrayName = keyof typeof DATA_TYPES;

/** As much of a `DRACOLoader` as the glTF loader calls. three's own needs a browser's workers. */
export async function createDracoLoader(): Promise<DRACOLoader> {
  const draco = await (await import('draco3dgltf')).default.createDecoderModule();

  const copyOut = (
    type: ArrayName,
    length: number,
    write: (bytes: number, pointer: number) => void,
  ): InstanceType<(typeof DATA_TYPES)[ArrayName][0]> => {
    const [TypedArray] = DATA_TYPES[type];
    const bytes = length * TypedArray.BYTES_PER_ELEMENT;
    const pointer = draco._malloc(bytes);
    write(bytes, pointer);
    const array = new TypedArray(draco.HEAPU8.slice(pointer, pointer + bytes).buffer);
    draco._free(pointer);
    return array;
  };

  const decode = (file: ArrayBuffer, ids: Record<string, number>, types: Record<string, ArrayName>): BufferGeometry => {
    const [decoder, buffer, mesh] = [new draco.Decoder(), new draco.DecoderBuffer(), new draco.Mesh()];
    try {
      buffer.Init(new Int8Array(file), file.byteLength);
      if (!decoder.DecodeBufferToMesh(buffer, mesh).ok()) throw new Error('its Draco data is damaged');
      const indices = copyOut('Uint32Array', 3 * mesh.num_faces(), (...to) =>
        decoder.GetTrianglesUInt32Array(mesh, ...to),
      );
      const geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
      for (const [name, id] of Object.entries(ids)) {
        const attribute = decoder.GetAttributeByUniqueId(mesh, id);
        const [type, itemSize] = [types[name], attribute.num_components()];
        const array = copyOut(type, itemSize * mesh.num_points(), (...to) =>
          decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[DATA_TYPES[type][1]], ...to),
        );
        geometry.setAttribute(name, new BufferAttribute(array, itemSize));
      }
      return geometry;
    } finally {
      for (const object of [decoder, buffer, mesh]) draco.destroy(object);
    }
  };

  const loader = {
    preload() {},
    decodeDracoFile: (
      file: ArrayBuffer,
      onLoad: (geometry: BufferGeometry) => void,
      ids: Record<string, number>,
      types: Record<string, ArrayName>,
    ) => onLoad(decode(file, ids, types)),
  };
  return loader as unknown as DRACOLoader;
}

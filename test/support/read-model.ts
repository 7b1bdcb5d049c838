import { NodeIO, TextureInfo, type Accessor, type Material, type Texture } from '@gltf-transform/core';
import { ALL_EXTENSIONS, type Transform } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import sharp from 'sharp';
import { BufferAttribute, Matrix3, Matrix4 } from 'three';
import type { Attributes, MapName, SourceMaterial, SourceModel, Wrap } from '../../src/levels/source-model';

const ATTRIBUTE_NAMES = {
  POSITION: 'position',
  NORMAL: 'normal',
  COLOR_0: 'color',
  TEXCOORD_0: 'uv',
  TEXCOORD_1: 'uv1',
};
const TRIANGLES = 4;

/** Reads a glTF file's triangles, unposed, as the builder's input. Each node is a part. KTX2 textures are left out. */
export async function readModel(path: string): Promise<SourceModel> {
  const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
    'draco3d.decoder': await draco.createDecoderModule(),
    'meshopt.decoder': MeshoptDecoder,
  });
  const document = await io.read(path);
  const root = document.getRoot();
  const textures = root.listTextures().filter((texture) => texture.getMimeType() !== 'image/ktx2');
  const model: SourceModel = { primitives: [], materials: [], textures: await Promise.all(textures.map(decode)) };
  const fallback = document.createMaterial();
  const materialNumbers = new Map<string, number>();

  (root.getDefaultScene() ?? root.listScenes()[0]).traverse((node) => {
    const matrix = new Matrix4().fromArray(node.getWorldMatrix());
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      if (primitive.getMode() !== TRIANGLES) continue;
      const attributes = {} as Attributes;
      for (const [semantic, name] of Object.entries(ATTRIBUTE_NAMES)) {
        const accessor = primitive.getAttribute(semantic);
        if (accessor) attributes[name] = readAttribute(accessor);
      }
      const positions = new BufferAttribute(attributes.position.array, 3).applyMatrix4(matrix);
      if (attributes.normal)
        new BufferAttribute(attributes.normal.array, 3).applyNormalMatrix(new Matrix3().getNormalMatrix(matrix));
      const indices = Uint32Array.from(primitive.getIndices()?.getArray() ?? Array(positions.count).keys());
      if (matrix.determinant() < 0) indices.reverse();

      const material = primitive.getMaterial() ?? fallback;
      const key = [
        root.listMaterials().indexOf(material),
        ...Object.entries(attributes).map(([name, { itemSize }]) => name + itemSize),
      ].join();
      if (!materialNumbers.has(key)) {
        materialNumbers.set(key, model.materials.push(describe(material, attributes, textures, model)) - 1);
      }
      const parts = new Uint32Array(positions.count).fill(root.listNodes().indexOf(node));
      model.primitives.push({ material: materialNumbers.get(key)!, attributes, indices, parts });
    }
  });
  return model;
}

function readAttribute(accessor: Accessor) {
  const itemSize = accessor.getElementSize();
  const array = new Float32Array(accessor.getCount() * itemSize);
  for (let item = 0; item < accessor.getCount(); item++) array.set(accessor.getElement(item, []), item * itemSize);
  return { array, itemSize };
}

async function decode(texture: Texture) {
  const image = sharp(texture.getImage()!).toColourspace('srgb').ensureAlpha();
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data: new Uint8Array(data), srgb: false };
}

function describe(material: Material, attributes: Attributes, textures: Texture[], model: SourceModel): SourceMaterial {
  const metalRough = [material.getMetallicRoughnessTexture(), material.getMetallicRoughnessTextureInfo()] as const;
  const slots: [MapName, Texture | null, TextureInfo | null][] = [
    ['color', material.getBaseColorTexture(), material.getBaseColorTextureInfo()],
    ['emissive', material.getEmissiveTexture(), material.getEmissiveTextureInfo()],
    ['normal', material.getNormalTexture(), material.getNormalTextureInfo()],
    ['ao', material.getOcclusionTexture(), material.getOcclusionTextureInfo()],
    ['roughness', ...metalRough],
    ['metalness', ...metalRough],
  ];
  const maps: SourceMaterial['maps'] = {};
  for (const [name, image, info] of slots) {
    const texture = textures.indexOf(image!);
    if (texture < 0 || !info) continue;
    if (name === 'color' || name === 'emissive') model.textures[texture].srgb = true;
    const moved = info.getExtension<Transform>('KHR_texture_transform');
    const matrix = new Matrix3();
    if (moved) matrix.setUvTransform(...moved.getOffset(), ...moved.getScale(), moved.getRotation(), 0, 0);
    const wrap: [Wrap, Wrap] = [nameWrap(info.getWrapS()), nameWrap(info.getWrapT())];
    maps[name] = { texture, attribute: info.getTexCoord() ? 'uv1' : 'uv', transform: matrix.toArray(), wrap };
  }
  const [red, green, blue, opacity] = material.getBaseColorFactor();
  return {
    shading: material.getExtension('KHR_materials_unlit') ? 'unlit' : 'standard',
    color: [red, green, blue],
    emissive: material.getEmissiveFactor(),
    roughness: material.getRoughnessFactor(),
    metalness: material.getMetallicFactor(),
    opacity,
    alphaTest: material.getAlphaMode() === 'MASK' ? material.getAlphaCutoff() : 0,
    blended: material.getAlphaMode() === 'BLEND',
    side: material.getDoubleSided() ? 'double' : 'front',
    vertexColors: 'color' in attributes,
    flatShading: !attributes.normal,
    normalScale: [material.getNormalScale(), -material.getNormalScale()],
    aoIntensity: material.getOcclusionStrength(),
    bakeable: !material.getExtension('KHR_materials_transmission'),
    maps,
  };
}

function nameWrap(mode: number): Wrap {
  if (mode === TextureInfo.WrapMode.CLAMP_TO_EDGE) return 'clamp';
  return mode === TextureInfo.WrapMode.MIRRORED_REPEAT ? 'mirror' : 'repeat';
}

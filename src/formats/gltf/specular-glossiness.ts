import type { GLTF } from '@gltf-transform/core';
import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { GltfJson } from './gltf-file';
import { imageOfTexture, type Texels } from './texels';

const NAME = 'KHR_materials_pbrSpecularGlossiness';
/** What glTF's default index of refraction reflects, face on. */
const DEFAULT_REFLECTANCE = 0.04;

interface SpecularGlossiness {
  diffuseFactor?: number[];
  diffuseTexture?: GLTF.ITextureInfo;
  specularFactor?: number[];
  glossinessFactor?: number;
  specularGlossinessTexture?: GLTF.ITextureInfo;
}

/** Writes these materials, which three no longer reads, again as non-metals with a specular colour. */
export function specularGlossinessPlugin(parser: GLTFParser): GLTFLoaderPlugin {
  const json = parser.json as GltfJson;
  return {
    name: NAME,
    async beforeRoot() {
      for (const material of json.materials ?? []) {
        const { [NAME]: source, ...others } = material.extensions ?? {};
        if (!source) continue;
        material.extensions = others;
        // The author's own conversion is what three would show.
        const { baseColorFactor, baseColorTexture } = material.pbrMetallicRoughness ?? {};
        if (!baseColorFactor && !baseColorTexture) convert(material, source, json);
      }
    },
  };
}

/** A roughness map, from the glossiness in another's alpha. */
export function toRoughness({ width, height, data }: Texels, glossinessFactor: number): Texels {
  const roughness = new Uint8Array(data.length).fill(255);
  for (let at = 0; at < data.length; at += 4) roughness[at + 1] = Math.round(255 - data[at + 3] * glossinessFactor);
  return { width, height, data: roughness };
}

function convert(material: GLTF.IMaterial, source: SpecularGlossiness, json: GltfJson): void {
  const { specularFactor = [1, 1, 1], glossinessFactor: factor = 1, specularGlossinessTexture: slot } = source;
  const texture = slot && json.textures[slot.index];
  // The alpha of a KTX2 image cannot be read back in a browser.
  const image = texture && !texture.extensions?.KHR_texture_basisu ? imageOfTexture(texture) : undefined;
  const addRoughnessMap = (image: number): GLTF.ITextureInfo => {
    const source = json.images.push({ glossiness: { image, factor } }) - 1;
    return { ...slot, index: json.textures.push({ sampler: texture!.sampler, source }) - 1 };
  };
  material.pbrMetallicRoughness = {
    baseColorFactor: source.diffuseFactor,
    baseColorTexture: source.diffuseTexture,
    metallicFactor: 0,
    ...(image === undefined ? { roughnessFactor: 1 - factor } : { metallicRoughnessTexture: addRoughnessMap(image) }),
  };
  material.extensions!.KHR_materials_specular = {
    specularColorFactor: specularFactor.map((channel) => channel / DEFAULT_REFLECTANCE),
    specularColorTexture: slot,
  };
}

import {
  BackSide,
  DoubleSide,
  MirroredRepeatWrapping,
  NormalBlending,
  RepeatWrapping,
  type Color,
  type Texture,
  type Wrapping,
} from 'three';
import {
  MOST_BAKED_SPECULAR,
  type LinearRGB,
  type MapName,
  type SourceMaterial,
  type SourceTexture,
  type TextureUse,
  type Wrap,
} from '../../levels/source-model';
import type { Traits } from '../../render/baked/baked-shapes';
import type { StockMaterial } from '../../graph/watch/material-keys';
import type { Backend } from '../../render/backend';

const SHADINGS: Record<string, SourceMaterial['shading'] | undefined> = {
  MeshBasicMaterial: 'unlit',
  MeshLambertMaterial: 'lambert',
  MeshPhongMaterial: 'phong',
  MeshStandardMaterial: 'standard',
  MeshPhysicalMaterial: 'standard',
};

const MAP_FIELDS = {
  color: 'map',
  alpha: 'alphaMap',
  normal: 'normalMap',
  roughness: 'roughnessMap',
  metalness: 'metalnessMap',
  ao: 'aoMap',
  emissive: 'emissiveMap',
} as const satisfies Record<MapName, keyof StockMaterial>;

/** What the builder needs of a model's materials, and what its bakes take over from them. */
export interface DescribedMaterials {
  materials: SourceMaterial[];
  textures: Texture[];
  traits: Traits;
}

/** A material, and the colour that it is to be built in. */
export interface ColoredMaterial {
  material: StockMaterial;
  color: Color;
}

export function describeMaterials(given: readonly ColoredMaterial[]): DescribedMaterials {
  const textures: Texture[] = [];
  const { clippingPlanes, clipIntersection, clipShadows, fog, toneMapped } = given[0].material;
  const traits = { clippingPlanes, clipIntersection, clipShadows, fog, toneMapped };
  const materials = given.map(({ material, color }) => {
    const described = describeMaterial(material, color, textures);
    return { ...described, bakeable: described.bakeable && hasTraits(material, traits) };
  });
  return { materials, textures, traits };
}

/** One at a time, as each is a render and a read-back. */
export async function readTextures(
  textures: readonly Texture[],
  mostSizesPx: readonly number[],
  backend: Backend,
): Promise<SourceTexture[]> {
  const read: SourceTexture[] = [];
  for (const [at, texture] of textures.entries()) read.push(await backend.readTexture(texture, mostSizesPx[at]));
  return read;
}

function hasTraits(material: StockMaterial, { clippingPlanes, ...flags }: Traits): boolean {
  const planes = material.clippingPlanes ?? [];
  const hasFlags = Object.entries(flags).every(([name, flag]) => material[name as keyof typeof flags] === flag);
  return (
    hasFlags &&
    planes.length === (clippingPlanes?.length ?? 0) &&
    planes.every((plane) => clippingPlanes!.includes(plane))
  );
}

/** The textures that it uses are added to `textures`. */
function describeMaterial(material: StockMaterial, color: Color, textures: Texture[]): SourceMaterial {
  const maps: SourceMaterial['maps'] = {};
  let hasLiveMap = false;
  for (const [name, field] of Object.entries(MAP_FIELDS)) {
    const texture = material[field];
    if (!texture) continue;
    if ('isVideoTexture' in texture || texture.isRenderTargetTexture) hasLiveMap = true;
    else maps[name as MapName] = describeUse(texture, textures);
  }
  const glow = material.emissive?.clone().multiplyScalar(material.emissiveIntensity ?? 1);
  return {
    shading: SHADINGS[material.type] ?? 'lambert',
    color: color.toArray() as LinearRGB,
    emissive: (glow?.toArray() ?? [0, 0, 0]) as LinearRGB,
    roughness: material.roughness ?? 1,
    metalness: material.metalness ?? 0,
    opacity: material.opacity,
    alphaTest: material.alphaTest,
    blended: material.transparent,
    side: material.side === DoubleSide ? 'double' : material.side === BackSide ? 'back' : 'front',
    vertexColors: material.vertexColors,
    flatShading: material.flatShading ?? false,
    normalScale: material.normalScale?.toArray() ?? [1, 1],
    aoIntensity: material.aoMapIntensity ?? 1,
    bakeable: material.type in SHADINGS && !hasLiveMap && isPlain(material),
    maps,
  };
}

/** False when a setting that a bake does not keep is in use. */
function isPlain(material: StockMaterial): boolean {
  const { transmission, sheen, iridescence, anisotropy, envMap, lightMap, polygonOffset } = material;
  if (material.specularColor?.toArray().some((channel) => channel > MOST_BAKED_SPECULAR)) return false;
  const isOrdinary = material.blending === NormalBlending && (material.depthWrite || material.transparent);
  return isOrdinary && !(transmission || sheen || iridescence || anisotropy || envMap || lightMap || polygonOffset);
}

function describeUse(texture: Texture, textures: Texture[]): TextureUse {
  if (!textures.includes(texture)) textures.push(texture);
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  return {
    texture: textures.indexOf(texture),
    attribute: texture.channel ? `uv${texture.channel}` : 'uv',
    transform: texture.matrix.toArray(),
    wrap: [nameWrap(texture.wrapS), nameWrap(texture.wrapT)],
  };
}

function nameWrap(wrapping: Wrapping): Wrap {
  return wrapping === RepeatWrapping ? 'repeat' : wrapping === MirroredRepeatWrapping ? 'mirror' : 'clamp';
}

/** The builder's input: plain data that crosses to a worker as it is. */
export interface SourceModel {
  primitives: Primitive[];
  materials: SourceMaterial[];
  textures: SourceTexture[];
}

/** Indexed triangles with one material, in model space, counter-clockwise from the front. */
export interface Primitive {
  /** Index into the model's materials. Primitives that share one have the same attributes and may be joined. */
  material: number;
  attributes: Attributes;
  indices: Uint32Array;
  /** For each vertex, the source mesh that it came from. No triangle spans two, so a mesh can be cut out later. */
  parts: Uint32Array;
  /** For each vertex, 1 where the surface goes on in another model. Every level keeps those vertices. */
  locked?: Uint8Array;
  /** For a model's interior: the error from which a view from outside can do without it. */
  hiddenFrom?: number;
}

/** All that three's own materials read. */
export const ATTRIBUTE_NAMES = ['position', 'normal', 'tangent', 'color', 'uv', 'uv1', 'uv2', 'uv3'] as const;

/** By three's names: `position`, `normal`, `tangent`, `color` (linear), `uv`, `uv1`... Without normals, shading is flat. */
export type Attributes = { position: Attribute } & Record<string, Attribute>;

export interface Attribute {
  array: Float32Array;
  itemSize: number;
}

export type LinearRGB = [red: number, green: number, blue: number];

/** What the builder needs to know of a material to picture it and to bake it. */
export interface SourceMaterial {
  shading: 'unlit' | 'lambert' | 'phong' | 'standard';
  color: LinearRGB;
  /** Already multiplied by its intensity. */
  emissive: LinearRGB;
  roughness: number;
  metalness: number;
  opacity: number;
  /** Fragments with less alpha are cut out; 0 cuts nothing. */
  alphaTest: number;
  blended: boolean;
  side: 'front' | 'back' | 'double';
  vertexColors: boolean;
  flatShading: boolean;
  normalScale: [x: number, y: number];
  aoIntensity: number;
  /** False when these fields miss part of the look (transmission, video, toon shading): it keeps to mesh levels. */
  bakeable: boolean;
  /** Channels as in three: roughness in green, metalness in blue, occlusion in red, `alpha` in green. */
  maps: Partial<Record<MapName, TextureUse>>;
}

/** A bake reflects as ordinary non-metals do, so it cannot stand for a specular colour above this. */
export const MOST_BAKED_SPECULAR = 2;

/** True for what can be seen through all over, as opposed to leaves whose outlines are blended. */
export function isTinted({ blended, opacity }: SourceMaterial): boolean {
  return blended && opacity < 0.9;
}

export type MapName = 'color' | 'alpha' | 'normal' | 'roughness' | 'metalness' | 'ao' | 'emissive';

export interface TextureUse {
  /** Index into the model's textures. */
  texture: number;
  /** The attribute that holds its coordinates, such as `uv`. */
  attribute: string;
  /** Column-major 3 x 3 transform of the coordinates. */
  transform: number[];
  wrap: [u: Wrap, v: Wrap];
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** RGBA bytes with straight alpha. Row 0 lies at v = 0. */
export interface SourceTexture {
  width: number;
  height: number;
  data: Uint8Array;
  /** True when red, green and blue are sRGB-encoded. */
  srgb: boolean;
}

export function sumTriangles(primitives: readonly Primitive[]): number {
  return primitives.reduce((sum, { indices }) => sum + indices.length / 3, 0);
}

import {
  LinearFilter,
  NearestFilter,
  RGBAFormat,
  TextureSource,
  TextureUtils,
  UnsignedByteType,
  type CompressedTextureMipmap,
  type Texture,
  type WebGLRenderer,
} from 'three';
import type { SharedMap } from './shared-map';
import { aliasTexture } from './texture-alias';

/** Sizes lie this many mipmaps apart, as each step up uploads the whole texture again. */
export const MIPMAPS_PER_STEP = 2;
const LEAST_SIZE_PX = 128;
/** The first mipmap of a compressed texture must be whole blocks. */
const BLOCK_PX = 4;
const SIZE_WITH_MIPMAPS = 4 / 3;

/** How many of its finest mipmaps a texture can be had without. */
export function countDroppable(texture: Texture, renderer: WebGLRenderer): number {
  const { width, height, mipmaps, minFilter, format, type } = texture;
  if (minFilter === LinearFilter || minFilter === NearestFilter || texture.version === 0) return 0;
  const isCopyable = format === RGBAFormat && type === UnsignedByteType && texture.internalFormat === null;
  if (mipmaps.length === 0 && !(isCopyable && texture.generateMipmaps && texture.mipmapsAutoUpdate)) return 0;
  if (Math.max(width, height) > renderer.capabilities.maxTextureSize) return 0;
  const exists = (mipmap: number): boolean =>
    Math.max(width, height) >> mipmap >= LEAST_SIZE_PX &&
    Math.min(width, height) >> mipmap > 0 &&
    (mipmaps.length === 0 || (mipmap < mipmaps.length && ((width | height) >> mipmap) % BLOCK_PX === 0));
  let count = 0;
  while (exists(count + MIPMAPS_PER_STEP)) count += MIPMAPS_PER_STEP;
  return count;
}

/** Leaves a map with the very texels of its coarser mipmaps. Not during a render. */
export function shrinkMap(map: SharedMap, droppedMipmaps: number, renderer: WebGLRenderer): void {
  const { texture, alias } = map;
  const [width, height] = [texture.width >> droppedMipmaps, texture.height >> droppedMipmaps];
  const source = new TextureSource({ width, height, data: null });
  if (texture.mipmaps.length > 0) {
    alias.dispose();
    Object.assign(alias, { source, mipmaps: texture.mipmaps.slice(droppedMipmaps) as CompressedTextureMipmap[] });
  } else {
    const larger = Object.assign(aliasTexture(texture), { source: alias.source });
    renderer.initTexture(larger);
    alias.dispose();
    alias.source = Object.assign(source, { dataReady: false });
    copyMipmap(larger, droppedMipmaps - map.droppedMipmaps, alias, renderer);
    larger.dispose();
  }
  map.droppedMipmaps = droppedMipmaps;
  map.bytes = Math.round(TextureUtils.getByteLength(width, height, texture.format, texture.type) * SIZE_WITH_MIPMAPS);
}

/** three's copy is cut by the scissor, and unbinds the render target. */
function copyMipmap(from: Texture, mipmap: number, to: Texture, renderer: WebGLRenderer): void {
  renderer.state.setScissorTest(false);
  renderer.copyTextureToTexture(from, to, null, null, mipmap);
  renderer.setRenderTarget(renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel());
}

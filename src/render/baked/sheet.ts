import { DataTexture, LinearFilter, LinearMipmapNearestFilter, type WebGLRenderer } from 'three';
import type { BakedMaps } from '../../levels/bake';
import type { LayerName, Layers } from './layers';

/** Where the corner of a bake's maps lies. */
export interface Place {
  readonly sheet: Sheet;
  readonly left: number;
  readonly bottom: number;
  free(): void;
}

/** One texture for each layer, all of one size. Shaders decode its colours, after they are filtered. */
export class Sheet {
  readonly textures = new Map<LayerName, DataTexture>();
  readonly shading: BakedMaps['shading'];

  constructor(
    { names, maps }: Layers,
    readonly width: number,
    readonly height: number,
    readonly coarsestMipmap: number,
  ) {
    this.shading = maps.shading;
    for (const name of names) {
      const texture = new DataTexture(null, width, height);
      texture.magFilter = LinearFilter;
      texture.minFilter = LinearMipmapNearestFilter;
      texture.needsUpdate = true;
      this.textures.set(name, texture);
    }
  }

  /** A sheet that holds just these maps. The GPU makes the mipmaps, and three restores it after a lost context. */
  static ofOne(layers: Layers, renderer: WebGLRenderer): Sheet {
    const { maps } = layers;
    const sheet = new Sheet(layers, maps.width, maps.height, Math.floor(Math.log2(Math.max(maps.width, maps.height))));
    for (const [name, texture] of sheet.textures) {
      texture.image.data = maps[name];
      texture.generateMipmaps = true;
      if (!renderer.getContext().isContextLost()) renderer.initTexture(texture);
    }
    return sheet;
  }

  get bytes(): number {
    return Math.round((this.textures.size * this.width * this.height * 4 * 4) / 3);
  }

  dispose(): void {
    for (const texture of this.textures.values()) texture.dispose();
  }
}

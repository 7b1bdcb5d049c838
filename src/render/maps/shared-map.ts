import type { Texture } from 'three';
import { aliasTexture } from './texture-alias';

/** One of the user's textures as the kit's materials hold it: whole, or without its finest mipmaps. */
export class SharedMap {
  readonly alias: Texture;
  droppedMipmaps = 0;
  /** Of the small copy. The whole texture is the user's, and does not count. */
  bytes = 0;
  isDisposed = false;

  constructor(readonly texture: Texture) {
    this.alias = aliasTexture(texture);
    texture.addEventListener('dispose', this.makeWhole);
  }

  /** Frees what the alias has on the GPU. three uploads the whole texture when it next draws with it. */
  readonly makeWhole = (): void => {
    this.alias.dispose();
    for (const field of ['source', 'mipmaps']) Reflect.deleteProperty(this.alias, field);
    this.droppedMipmaps = this.bytes = 0;
  };

  dispose(): void {
    this.isDisposed = true;
    this.texture.removeEventListener('dispose', this.makeWhole);
    this.alias.dispose();
  }
}

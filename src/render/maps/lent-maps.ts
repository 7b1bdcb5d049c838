import type { Material, Texture } from 'three';
import { aliasTexture, listMaps } from './texture-alias';

/** Aliases for the maps of meshes that three draws only until a batch takes over, so that no upload outlasts that. */
export class LentMaps {
  private readonly aliases = new Map<Texture, Texture>();
  private isInUse = false;

  /** Puts them on a material that inherits from `source`. */
  lend(source: Material, twin: Material): void {
    this.isInUse = true;
    for (const field of Object.keys(twin))
      if ((Reflect.get(twin, field) as Texture | null)?.isTexture) Reflect.deleteProperty(twin, field);
    for (const [field, texture] of listMaps(source)) {
      if (!this.aliases.has(texture)) this.aliases.set(texture, aliasTexture(texture));
      Reflect.set(twin, field, this.aliases.get(texture));
    }
  }

  nextFrame(): void {
    if (!this.isInUse && this.aliases.size > 0) this.dispose();
    this.isInUse = false;
  }

  dispose(): void {
    for (const alias of this.aliases.values()) alias.dispose();
    this.aliases.clear();
  }
}

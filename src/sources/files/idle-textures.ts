import type { Material, Texture } from 'three';

/** Long, as getting a large texture back stalls a frame. */
const IDLE_SECONDS = 30;
const CHECK_EVERY_SECONDS = 1;

/** Frees the GPU's copy of each of the kit's own textures that nothing has drawn with for a while. three restores it. */
export class IdleTextures {
  private readonly usedAt = new WeakMap<Texture, number>();
  private checkedAt = 0;

  constructor(private readonly listOwn: () => Texture[]) {}

  /** `now` is the world's clock. Not during a render. */
  sweep(now: number, listDrawn: () => Iterable<Material>): void {
    if (now - this.checkedAt < CHECK_EVERY_SECONDS) return;
    this.checkedAt = now;
    const own = this.listOwn();
    if (own.length === 0) return;
    const drawn = new Set([...new Set(listDrawn())].flatMap((material) => Object.values(material)));
    for (const texture of own) {
      if (drawn.has(texture) || !this.usedAt.has(texture)) this.usedAt.set(texture, now);
      if (now - this.usedAt.get(texture)! < IDLE_SECONDS) continue;
      texture.dispose();
      // A build, or a glimpse between two checks, may upload it again unseen.
      this.usedAt.set(texture, now);
    }
  }
}

import { DataTexture, MathUtils, Vector2, type WebGLRenderer } from 'three';
import type { BakedMaps } from '../../levels/bake';
import { COARSEST_MIPMAP } from '../../levels/impostor/view-grid';
import { getMipmaps } from '../../levels/picture/mipmaps';
import type { LayerName, Layers } from './layers';
import { Sheet, type Place } from './sheet';
import { Shelves, type Rectangle } from './shelves';

/** Slots start and end on the texels of the coarsest mipmap, so that no mipmap mixes two bakes. */
const SLOT_STEP_PX = 2 ** COARSEST_MIPMAP;
/** How far filtering that mipmap reaches past a bake's edge. */
export const GUTTER_PX = SLOT_STEP_PX / 2;

interface Tenant {
  readonly maps: BakedMaps;
  readonly slot: Rectangle;
  readonly gutterPx: number;
}

/** A sheet that many bakes share. Its texels exist only on the GPU, and each bake uploads just its own. */
export class Atlas extends Sheet {
  private readonly shelves: Shelves;
  private readonly tenants = new Set<Tenant>();

  constructor(
    layers: Layers,
    sizePx: number,
    private readonly renderer: WebGLRenderer,
  ) {
    super(layers, sizePx, sizePx, COARSEST_MIPMAP);
    this.shelves = new Shelves(sizePx);
    for (const texture of this.textures.values()) {
      texture.source.dataReady = false;
      texture.mipmaps = Array.from({ length: COARSEST_MIPMAP + 1 }, (_, level) => ({
        data: new Uint8Array(0),
        width: sizePx >> level,
        height: sizePx >> level,
      }));
    }
  }

  get isEmpty(): boolean {
    return this.shelves.isEmpty;
  }

  suits({ names, maps }: Layers): boolean {
    return maps.shading === this.shading && names.join() === [...this.textures.keys()].join();
  }

  /** Null when there is no room. */
  add(maps: BakedMaps, gutterPx: number): Place | null {
    const slot = this.shelves.take(slotSide(maps.width, gutterPx), slotSide(maps.height, gutterPx));
    if (!slot) return null;
    const tenant = { maps, slot, gutterPx };
    this.tenants.add(tenant);
    this.upload(tenant);
    const free = (): void => {
      this.tenants.delete(tenant);
      this.shelves.giveBack(slot);
    };
    return { sheet: this, left: slot.left + gutterPx, bottom: slot.bottom + gutterPx, free };
  }

  /** Fills the textures again after a lost context. */
  restore(): void {
    for (const tenant of this.tenants) this.upload(tenant);
  }

  private upload(tenant: Tenant): void {
    if (this.renderer.getContext().isContextLost()) return;
    const { left, bottom, width, height } = tenant.slot;
    for (const [name, texture] of this.textures) {
      const mipmaps = getMipmaps({ width, height, data: fillSlot(tenant, name), srgb: false });
      mipmaps.slice(0, COARSEST_MIPMAP + 1).forEach((mipmap, level) => {
        const source = new DataTexture(mipmap.data, mipmap.width, mipmap.height);
        this.renderer.copyTextureToTexture(
          source,
          texture,
          null,
          new Vector2(left >> level, bottom >> level),
          0,
          level,
        );
      });
    }
  }
}

export function slotSide(sidePx: number, gutterPx: number): number {
  return Math.ceil((sidePx + 2 * gutterPx) / SLOT_STEP_PX) * SLOT_STEP_PX;
}

/** One of the maps, with its edges drawn out to those of the slot. */
function fillSlot({ maps, slot, gutterPx }: Tenant, name: LayerName): Uint8Array {
  const { width, height, [name]: bytes } = maps;
  if (slot.width === width && slot.height === height) return bytes!;
  const source = new Uint32Array(bytes!.buffer, bytes!.byteOffset, width * height);
  const filled = new Uint32Array(slot.width * slot.height);
  for (let row = 0, to = 0; row < slot.height; row++, to += slot.width) {
    const from = MathUtils.clamp(row - gutterPx, 0, height - 1) * width;
    filled.fill(source[from], to, to + gutterPx);
    filled.set(source.subarray(from, from + width), to + gutterPx);
    filled.fill(source[from + width - 1], to + gutterPx + width, to + slot.width);
  }
  return new Uint8Array(filled.buffer);
}

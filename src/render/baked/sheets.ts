import { MathUtils, type WebGLRenderer } from 'three';
import { deviceBudgetBytes } from '../device-memory';
import { Atlas, slotSide } from './atlas';
import type { Layers } from './layers';
import { Sheet, type Place } from './sheet';

/** Each new atlas of a kind is twice as wide as the last, so that a small scene holds little memory. */
const FIRST_ATLAS_PX = 512;
/** The largest takes at most this share of the device's memory for models, at four layers with mipmaps. */
const MOST_MEMORY_SHARE = 1 / 4;
const MOST_BYTES_PER_TEXEL = (4 * 4 * 4) / 3;
/** A larger bake has a sheet of its own: making its mipmaps on the main thread would be felt. */
const MOST_SHARED_TEXELS = 640 * 640;

/** Finds each bake a place in textures. */
export class Sheets {
  private readonly sheets = new Set<Sheet>();

  private readonly largestAtlasPx: number;

  constructor(private readonly renderer: WebGLRenderer) {
    const affordablePx = Math.sqrt((MOST_MEMORY_SHARE * deviceBudgetBytes()) / MOST_BYTES_PER_TEXEL);
    this.largestAtlasPx = Math.min(MathUtils.floorPowerOfTwo(affordablePx), renderer.capabilities.maxTextureSize);
  }

  get bytes(): number {
    return [...this.sheets].reduce((sum, sheet) => sum + sheet.bytes, 0);
  }

  add(layers: Layers, gutterPx: number): Place {
    const { width, height } = layers.maps;
    const sidePx = slotSide(Math.max(width, height), gutterPx);
    if (width * height > MOST_SHARED_TEXELS || sidePx > this.largestAtlasPx) return this.addAlone(layers);

    const suitable = this.atlases.filter((atlas) => atlas.suits(layers));
    for (const atlas of suitable) {
      const place = this.addTo(atlas, layers, gutterPx);
      if (place) return place;
    }
    const grownPx = Math.max(
      FIRST_ATLAS_PX,
      MathUtils.ceilPowerOfTwo(sidePx),
      ...suitable.map((each) => 2 * each.width),
    );
    const atlas = new Atlas(layers, Math.min(this.largestAtlasPx, grownPx), this.renderer);
    this.sheets.add(atlas);
    this.renderer.domElement.addEventListener('webglcontextrestored', this.restore);
    return this.addTo(atlas, layers, gutterPx)!;
  }

  private get atlases(): Atlas[] {
    return [...this.sheets].filter((sheet) => sheet instanceof Atlas);
  }

  private addAlone(layers: Layers): Place {
    const sheet = Sheet.ofOne(layers, this.renderer);
    this.sheets.add(sheet);
    return { sheet, left: 0, bottom: 0, free: () => this.drop(sheet) };
  }

  private addTo(atlas: Atlas, { maps }: Layers, gutterPx: number): Place | null {
    const place = atlas.add(maps, gutterPx);
    if (!place) return null;
    const free = (): void => {
      place.free();
      if (atlas.isEmpty) this.drop(atlas);
    };
    return { ...place, free };
  }

  private drop(sheet: Sheet): void {
    this.sheets.delete(sheet);
    sheet.dispose();
    if (this.atlases.length === 0) this.renderer.domElement.removeEventListener('webglcontextrestored', this.restore);
  }

  private readonly restore = (): void => {
    for (const atlas of this.atlases) atlas.restore();
  };
}

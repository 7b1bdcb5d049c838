import { DataTexture, FloatType, RGBAFormat, type Color } from 'three';

/** The vertex attribute that holds each vertex's part. */
export const PART_ATTRIBUTE = 'lodPart';

export const PARTS_PER_ROW = 512;
/** A colour with a factor on the opacity, and a glow. A red below 0 says that either is not set. */
const NUMBERS_PER_PART = 8;
const UNSET = [-1, 0, 0, 1];

/** Colours, glows and opacities by part, in a texture, so that recolouring touches no geometry and splits no draw. */
export class PartPalette {
  readonly texture: DataTexture;
  private readonly numbers: Float32Array;

  constructor(partCount: number) {
    const rows = Math.ceil(partCount / PARTS_PER_ROW);
    this.numbers = new Float32Array(rows * PARTS_PER_ROW * NUMBERS_PER_PART);
    for (let at = 0; at < this.numbers.length; at += 4) this.numbers.set(UNSET, at);
    this.texture = new DataTexture(this.numbers, PARTS_PER_ROW * 2, rows, RGBAFormat, FloatType);
    this.texture.needsUpdate = true;
  }

  set(part: number, color: Color | undefined, emissive: Color | undefined, opacityFactor: number): void {
    this.write(part * NUMBERS_PER_PART, color);
    this.numbers[part * NUMBERS_PER_PART + 3] = opacityFactor;
    this.write(part * NUMBERS_PER_PART + 4, emissive);
    this.texture.needsUpdate = true;
  }

  dispose(): void {
    this.texture.dispose();
  }

  private write(at: number, color: Color | undefined): void {
    const { numbers } = this;
    numbers[at] = -1;
    if (!color) return;
    // Not `toArray`, which meets so many kinds of array in an app that it is several times slower.
    numbers[at] = color.r;
    numbers[at + 1] = color.g;
    numbers[at + 2] = color.b;
  }
}

import { DataTexture, FloatType, RGBAFormat, type Color, type Material } from 'three';

/** The vertex attribute that holds each vertex's part. */
export const PART_ATTRIBUTE = 'lodPart';

const PARTS_PER_ROW = 512;
/** A colour and a glow, each with a fourth number that says whether it is set. */
const NUMBERS_PER_PART = 8;

const VERTEX = /* glsl */ `
  int lodPartNumber = int(${PART_ATTRIBUTE} + 0.5);
  ivec2 lodTexel = ivec2(lodPartNumber % ${PARTS_PER_ROW} * 2, lodPartNumber / ${PARTS_PER_ROW});
  vec4 lodPaint = texelFetch(lodPalette, lodTexel, 0);
  lodGlow = texelFetch(lodPalette, lodTexel + ivec2(1, 0), 0);
  #ifdef USE_COLOR
    lodPaint.rgb *= color.rgb;
  #endif
  // A page that has yet to draw a copy has no colours.
  #if defined(USE_INSTANCING_COLOR) || defined(USE_BATCHING_COLOR)
    if (lodPaint.a > 0.0) vColor.rgb = lodPaint.rgb;
  #endif`;

/** Colours and glows by part, in a texture, so that recolouring touches no geometry and splits no draw. */
export class PartPalette {
  private readonly texture: DataTexture;
  private readonly numbers: Float32Array;

  constructor(partCount: number) {
    const rows = Math.ceil(partCount / PARTS_PER_ROW);
    this.numbers = new Float32Array(rows * PARTS_PER_ROW * NUMBERS_PER_PART);
    this.texture = new DataTexture(this.numbers, PARTS_PER_ROW * 2, rows, RGBAFormat, FloatType);
    this.texture.needsUpdate = true;
  }

  set(part: number, color: Color | undefined, emissive: Color | undefined): void {
    this.write(part * NUMBERS_PER_PART, color);
    this.write(part * NUMBERS_PER_PART + 4, emissive);
    this.texture.needsUpdate = true;
  }

  /** Makes one of the kit's own materials read this palette. */
  paint(material: Material): Material {
    material.customProgramCacheKey = () => 'lod-palette';
    material.onBeforeCompile = (shader) => {
      shader.uniforms.lodPalette = { value: this.texture };
      shader.vertexShader = `#define LOD_PALETTE
        uniform highp sampler2D lodPalette; attribute float ${PART_ATTRIBUTE}; varying vec4 lodGlow;
        ${shader.vertexShader.replace('#include <color_vertex>', `$&${VERTEX}`)}`;
      shader.fragmentShader = `varying vec4 lodGlow;
        ${shader.fragmentShader.replace('#include <emissivemap_fragment>', '$&\nif (lodGlow.a > 0.5) totalEmissiveRadiance = lodGlow.rgb;')}`;
    };
    return material;
  }

  dispose(): void {
    this.texture.dispose();
  }

  private write(at: number, color: Color | undefined): void {
    const { numbers } = this;
    numbers[at + 3] = color ? 1 : 0;
    if (!color) return;
    // Not `toArray`, which meets so many kinds of array in an app that it is several times slower.
    numbers[at] = color.r;
    numbers[at + 1] = color.g;
    numbers[at + 2] = color.b;
  }
}

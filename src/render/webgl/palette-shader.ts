import { PART_ATTRIBUTE, PARTS_PER_ROW, type PartPalette } from '../part-palette';
import type { ShaderPatch } from './shader-patch';

/** Gives each part the colour and the glow that a palette has for it, if any. */
export function palettePatch({ texture }: PartPalette): ShaderPatch {
  return {
    name: 'palette',
    uniforms: { lodPalette: { value: texture } },
    vertex: {
      head: `uniform highp sampler2D lodPalette; attribute float ${PART_ATTRIBUTE}; varying vec4 lodGlow;`,
      chunks: {
        color_vertex: /* glsl */ `
          #include <color_vertex>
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
          #endif`,
      },
    },
    fragment: {
      head: 'varying vec4 lodGlow;',
      chunks: {
        emissivemap_fragment: /* glsl */ `
          #include <emissivemap_fragment>
          if (lodGlow.a > 0.5) totalEmissiveRadiance = lodGlow.rgb;`,
      },
    },
  };
}

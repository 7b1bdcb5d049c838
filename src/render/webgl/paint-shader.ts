import { PART_ATTRIBUTE, PARTS_PER_ROW, type PartPalette } from '../part-palette';
import type { ShaderPatch } from './shader-patch';

/** Has a copy's colour replace that of maps and vertices. */
export const REPLACE_COLOR: ShaderPatch = {
  name: 'replace-color',
  vertex: {
    chunks: {
      color_vertex: /* glsl */ `
        #include <color_vertex>
        #ifdef USE_BATCHING_COLOR
          vColor.rgb = getBatchingColor(getIndirectIndex(gl_DrawID)).rgb;
        #else
          vColor.rgb = instanceColor.rgb;
        #endif`,
    },
  },
  fragment: { chunks: { alphamap_fragment: 'diffuseColor.rgb = vColor.rgb;\n#include <alphamap_fragment>' } },
};

/** Gives each part the colour, the glow and the opacity that a palette has for it, if any. */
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
          // Its sign says whether the colour is set.
          lodGlow.a = lodPaint.r < 0.0 ? lodPaint.a : -lodPaint.a;
          if (lodPaint.r >= 0.0) vColor.rgb = lodPaint.rgb;`,
      },
    },
    fragment: {
      head: 'varying vec4 lodGlow;',
      chunks: {
        alphamap_fragment: 'if (lodGlow.a < 0.0) diffuseColor.rgb = vColor.rgb;\n#include <alphamap_fragment>',
        alphatest_fragment: '#include <alphatest_fragment>\ndiffuseColor.a *= abs(lodGlow.a);',
        emissivemap_fragment:
          '#include <emissivemap_fragment>\nif (lodGlow.r > -0.5) totalEmissiveRadiance = lodGlow.rgb;',
      },
    },
  };
}

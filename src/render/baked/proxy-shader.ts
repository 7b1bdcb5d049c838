import type { ShaderPatch } from './shader-patch';

const VARYINGS = /* glsl */ `
  varying vec2 lodUv;
  flat varying vec3 lodEven;`;

/** Reads a proxy's surface from its sheet. With `LOD_CUT_OUT` it has coverage too. */
export const PROXY: ShaderPatch = {
  name: 'proxy',
  vertex: {
    head: `attribute vec3 lodConstants;${VARYINGS}`,
    opening: 'lodUv = uv; lodEven = lodConstants;',
  },
  fragment: {
    head: /* glsl */ `${VARYINGS}
      // Texels are means already, and a wall seen at a slant would blur along its height too.
      #define lodRead(map) texture(map, lodUv, -0.75)`,
    opening: /* glsl */ `
      vec4 lodColor = lodRead(lodColorMap);
      vec3 lodSurface = vec3(1.0, lodEven.xy);
      vec3 lodEmission = vec3(0.0);
      #ifdef LOD_NORMAL
        vec3 lodNormal = lodRead(lodNormalMap).xyz * 2.0 - 1.0;
      #endif
      #ifdef LOD_SURFACE
        lodSurface = lodRead(lodSurfaceMap).rgb;
      #endif
      #ifdef LOD_EMISSIVE
        lodEmission = lodRead(lodEmissiveMap).rgb * lodEven.z;
      #endif
      #ifdef LOD_CUT_OUT
        lodColor.a = lodSharpen(lodColor.a, lodTexelsPerPixel(lodColorMap, lodUv));
      #else
        lodColor.a = 1.0;
      #endif`,
    chunks: { map_fragment: 'diffuseColor *= lodColor;' },
  },
};

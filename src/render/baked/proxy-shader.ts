import type { ShaderPatch } from '../shader-patch';

const VARYINGS = /* glsl */ `
  varying vec2 lodUv;
  flat varying vec3 lodEven;
  #ifndef LOD_CUT_OUT
    // Across the chart, up it and out of it.
    varying vec3 lodToEye;
    flat varying vec3 lodAcross;
    flat varying vec3 lodUpward;
    flat varying vec4 lodSideAcross, lodSideUpward;
  #endif`;

/** Reads a proxy's surface from its sheet. With `LOD_CUT_OUT` it has coverage too, and otherwise relief. */
export const PROXY: ShaderPatch = {
  name: 'proxy',
  vertex: {
    head: /* glsl */ `
      attribute vec3 lodConstants;
      attribute vec3 across;
      attribute vec4 sideAcross, sideUpward;${VARYINGS}`,
    opening: 'lodUv = uv; lodEven = lodConstants;',
    chunks: {
      project_vertex: /* glsl */ `
        #include <project_vertex>
        #ifndef LOD_CUT_OUT
          lodAcross = across;
          lodUpward = cross(normal, across);
          lodSideAcross = sideAcross;
          lodSideUpward = sideUpward;
          lodToEye = lodFromView * (isPerspectiveMatrix(projectionMatrix) ? -mvPosition.xyz : vec3(0.0, 0.0, 1.0));
          lodToEye *= mat3(lodAcross, lodUpward, normal);
        #endif`,
    },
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
        vec4 lodNormalTexel = lodRead(lodNormalMap);
        vec3 lodNormal = lodNormalTexel.xyz * 2.0 - 1.0;
      #else
        vec4 lodNormalTexel = lodColor;
        vec3 lodNormal = vec3(0.0);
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
        // The sides of recesses and ribs cover more of a texel the greater the slant.
        vec2 lodShares = lodSideAcross.a * (1.0 - vec2(lodColor.a, lodNormalTexel.a)) * lodToEye.xy;
        lodShares /= max(max(lodToEye.z, 0.05 * length(lodToEye)), abs(lodShares.x) + abs(lodShares.y));
        float lodFrontShare = 1.0 - abs(lodShares.x) - abs(lodShares.y);
        // The brighter a face, the more say it has in how the mix is lit.
        float lodFrontSay = lodFrontShare * dot(lodColor.rgb, vec3(1.0)) + 1e-4;
        vec2 lodSideSay = lodShares * vec2(dot(lodSideAcross.rgb, lodSideAcross.rgb), dot(lodSideUpward.rgb, lodSideUpward.rgb));
        lodNormal = lodFrontSay * lodNormal + lodSideSay.x * lodAcross + lodSideSay.y * lodUpward;
        lodNormal /= lodFrontSay + abs(lodSideSay.x) + abs(lodSideSay.y);
        vec3 lodSides = abs(lodShares.x) * lodSideAcross.rgb + abs(lodShares.y) * lodSideUpward.rgb;
        lodColor = vec4(pow2(lodFrontShare * sqrt(lodColor.rgb) + lodSides), 1.0);
      #endif`,
    chunks: { map_fragment: 'diffuseColor *= lodColor;' },
  },
};

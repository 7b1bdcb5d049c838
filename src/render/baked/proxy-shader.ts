import type { ShaderPatch } from '../shader-patch';

const VARYINGS = /* glsl */ `
  varying vec2 lodUv;
  flat varying vec3 lodEven, lodFacing;
  #ifndef LOD_CUT_OUT
    // The tangents of the eye's slant across the chart and up it, times the sides' gains. Both are linear on a plane.
    varying vec2 lodSlant;
    // Those two ways in view space, and the square roots of the sides' colours.
    flat varying vec3 lodAcross, lodUpward, lodSideAcross, lodSideUpward;
  #endif`;

/** For a fragment stage: the varyings, and `lodRead`. */
export const PROXY_READING = /* glsl */ `${VARYINGS}
  // Texels are means already, and a wall seen at a slant would blur along its height too.
  #define lodRead(map) texture(map, lodUv, -0.75)
`;

/** Reads a proxy's surface from its sheet. With `LOD_CUT_OUT` it has coverage too, and otherwise relief. */
export const PROXY: ShaderPatch = {
  name: 'proxy',
  vertex: {
    head: /* glsl */ `
      attribute vec3 lodConstants;
      attribute vec3 across;
      attribute vec4 sideAcross, sideUpward;${VARYINGS}`,
    opening: 'lodUv = uv; lodEven = lodConstants; lodFacing = normal;',
    chunks: {
      project_vertex: /* glsl */ `
        #include <project_vertex>
        #ifndef LOD_CUT_OUT
          mat3 lodChart = mat3(across, cross(normal, across), normal);
          lodAcross = normalize(lodChart[0] * lodFromView);
          lodUpward = normalize(lodChart[1] * lodFromView);
          lodSideAcross = sideAcross.rgb;
          lodSideUpward = sideUpward.rgb;
          vec3 lodToEye = lodFromView * (isPerspectiveMatrix(projectionMatrix) ? -mvPosition.xyz : vec3(0.0, 0.0, 1.0));
          lodToEye *= lodChart;
          lodSlant = vec2(sideAcross.a, sideUpward.a) * lodToEye.xy / max(lodToEye.z, 0.05 * length(lodToEye));
        #endif`,
    },
  },
  fragment: {
    head: PROXY_READING,
    opening: /* glsl */ `
      vec4 lodColorTexel = lodRead(lodColorMap), lodColor = lodColorTexel;
      vec3 lodSurface = vec3(1.0, lodEven.xy);
      vec3 lodEmission = vec3(0.0);
      #ifdef LOD_NORMAL
        vec4 lodNormalTexel = lodRead(lodNormalMap);
        vec3 lodNormal = lodNormalTexel.xyz * 2.0 - 1.0;
      #else
        vec4 lodNormalTexel = lodColor;
        vec3 lodNormal = lodFacing;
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

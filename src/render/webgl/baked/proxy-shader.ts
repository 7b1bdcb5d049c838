import type { ShaderPatch } from '../shader-patch';
import { FAINT_FACING, SHADE, SPARED_UP } from '../../../levels/proxy/relief-normal';

const VARYINGS = /* glsl */ `
  // The texture coordinates; then the tangents of the eye's slant across the chart and up it, times the sides' gains.
  varying vec4 lodUvSlant;
  // The chart's normal, the way across it, and the square root of one side's colour. The other's is in the three w's.
  varying vec4 lodChart[3];
  #define lodUv lodUvSlant.xy
  #define lodSlant lodUvSlant.zw
  #define lodFacing lodChart[0].xyz
  #define lodAcross lodChart[1].xyz
  #define lodSideAcross lodChart[2].xyz
  #define lodSideUpward vec3(lodChart[0].w, lodChart[1].w, lodChart[2].w)
  #ifdef LOD_CASTER
    #define lodEven vec3(0.0)
  #else
    #define lodEven vec3(lodTurn[0].w, lodTurn[1].w, lodTurn[2].w)
  #endif`;

/** Towards the brightest sun in view space, or where there is none, a lamp. */
const FIND_KEY_LIGHT = /* glsl */ `
  #ifdef RE_Direct
    vec3 lodFindKeyLight() {
      #if NUM_DIR_LIGHTS > 0
        DirectionalLight sun = directionalLights[0];
        for (int at = 1; at < NUM_DIR_LIGHTS; at++) if (directionalLights[at].color.g > sun.color.g) sun = directionalLights[at];
        return sun.direction;
      #elif NUM_RECT_AREA_LIGHTS > 0
        return rectAreaLights[0].position + vViewPosition;
      #elif NUM_SPOT_LIGHTS > 0
        return spotLights[0].position + vViewPosition;
      #elif NUM_POINT_LIGHTS > 0
        return pointLights[0].position + vViewPosition;
      #else
        return viewMatrix[1].xyz;
      #endif
    }
  #endif`;

/** Mixes in the sides of recesses, which cover more of a texel the greater the slant, as `ProxySampler` does. */
const ADD_RELIEF = /* glsl */ `
  vec2 lodSideShares = (1.0 - vec2(lodColor.a, lodNormalTexel.a)) * abs(lodSlant);
  lodSideShares /= max(1.0, lodSideShares.x + lodSideShares.y);
  vec3 lodShares = vec3(1.0 - lodSideShares.x - lodSideShares.y, lodSideShares);
  mat3 lodRoots = mat3(sqrt(lodColor.rgb), lodSideAcross, lodSideUpward);
  lodColor = vec4(pow2(lodRoots * lodShares), 1.0);
  // The rest is as in mixNormals.
  vec3 lodWeights = lodShares * (vec3(1.0) * lodRoots + 1e-3);
  lodWeights /= lodWeights.x + lodWeights.y + lodWeights.z;
  mat3 lodFaces = mat3(lodNormal, sign(lodSlant.x) * lodAcross, sign(lodSlant.y) * cross(lodFacing, lodAcross));
  lodNormal = lodFaces * lodWeights;
  #ifdef RE_Direct
    vec3 lodToSun = normalize(lodFindKeyLight() * lodNormalToView), lodUp = normalize(viewMatrix[1].xyz * lodNormalToView);
    vec3 lodFacings = max(lodToSun * lodFaces, 0.0) + vec3(saturate(1.0 - length(lodFaces[0])) / 4.0, 0.0, 0.0);
    float lodWanted = pow2(dot(lodWeights, sqrt(${SHADE} + lodFacings))) - ${SHADE};
    float lodFacingSun = dot(lodNormal, lodToSun);
    float lodGap = (lodWanted - lodFacingSun) * (lodFacingSun < 0.0 ? saturate(lodWanted / ${FAINT_FACING}) : 1.0);
    vec3 lodWay = lodToSun - ${SPARED_UP} * dot(lodToSun, lodUp) * lodUp;
    lodNormal += lodWay * lodGap / dot(lodWay, lodToSun);
  #endif`;

/** Reads a proxy's surface from its sheet. With `LOD_CUT_OUT` it has coverage too, and otherwise relief. */
export const PROXY: ShaderPatch = {
  name: 'proxy',
  vertex: {
    head: /* glsl */ `
      attribute vec3 lodConstants;
      attribute vec3 across;
      attribute vec4 sideAcross, sideUpward;${VARYINGS}`,
    opening: /* glsl */ `
      lodUvSlant = vec4(uv, 0.0, 0.0);
      lodChart[0] = vec4(normal, sideUpward.r);
      lodChart[1] = vec4(across, sideUpward.g);
      lodChart[2] = vec4(sideAcross.rgb, sideUpward.b);`,
    chunks: {
      project_vertex: /* glsl */ `
        #include <project_vertex>
        #ifndef LOD_CUT_OUT
          vec3 lodToEye = lodFromView * (isPerspectiveMatrix(projectionMatrix) ? -mvPosition.xyz : vec3(0.0, 0.0, 1.0));
          lodToEye *= mat3(across, cross(normal, across), normal);
          lodSlant = vec2(sideAcross.a, sideUpward.a) * lodToEye.xy / max(lodToEye.z, 0.05 * length(lodToEye));
        #endif`,
    },
  },
  fragment: {
    head: /* glsl */ `${VARYINGS}${FIND_KEY_LIGHT}
      // Texels are means already, and a wall seen at a slant would blur along its height too.
      #define lodRead(map) texture(map, lodUv, -0.75)`,
    opening: /* glsl */ `
      vec4 lodColor = lodRead(lodColorMap);
      lodColor.rgb = lodDecode(lodColor.rgb);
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
        lodEmission = lodDecode(lodRead(lodEmissiveMap).rgb) * lodEven.z;
      #endif
      #ifdef LOD_CUT_OUT
        lodColor.a = lodSharpen(lodColor.a, lodTexelsPerPixel(lodColorMap, lodUv));
      #else
        ${ADD_RELIEF}
      #endif`,
    chunks: { map_fragment: 'diffuseColor *= lodColor;' },
  },
};
